import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DialometerError } from '@dialometer/core/error';
import { packageRoot } from '@dialometer/core/installation';
import { type RawBuilder, sql } from 'kysely';
import { atomically, type Database, lock } from './database.ts';

const MIGRATIONS = join(packageRoot, 'db', 'migrations');
const VIEWS = join(packageRoot, 'db', 'views');

export interface SchemaState {
  readonly applied: readonly string[];
  readonly pending: readonly string[];
}

/** Refuses a database that a newer release has migrated. */
export async function schemaState(db: Database): Promise<SchemaState> {
  const applied = await appliedMigrations(db);
  return { applied, pending: migrationsAfter(applied) };
}

/** The migrations of this release that are not among `applied`. */
export function migrationsAfter(applied: readonly string[]): string[] {
  const known = sqlFiles(MIGRATIONS);
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) {
    throw new DialometerError(
      'storage',
      `This data is from a newer release (migration ${unknown})`,
      {
        remedy: 'Upgrade Dialometer. The data was not touched.',
      },
    );
  }
  return known.filter((name) => !applied.includes(name));
}

/** Applies all pending migrations or none, and then defines the reporting views. */
export function migrate(db: Database): Promise<void> {
  return atomically(db, async (db) => {
    await lockSchema(db);
    const { pending } = await schemaState(db);
    if (pending.length === 0) return;
    await applyMigrations(db, pending);
    await defineViews(db);
  });
}

/** Until the transaction ends, nobody else migrates or restores. */
export async function lockSchema(db: Database): Promise<void> {
  await lock(db, 'dialometer migrations');
}

/** In one request, so that the database is at work while this process loads the rest of its code. */
export async function applyMigrations(db: Database, names: readonly string[]): Promise<void> {
  const log = sql.table(await migrationsTable(db));
  const tables = sql`select tablename::text from pg_tables where schemaname = current_schema()`;
  const steps = names.map(
    (name) => sql`
      insert into ${log} values (${sql.lit(name)}, array(${tables}));
      ${sqlOf(MIGRATIONS, name)}
      -- The list held the tables from before the migration, and now gets those that it added.
      update ${log} set created_tables = array(${tables} except select unnest(created_tables) order by 1)
      where name = ${sql.lit(name)};`,
  );
  await sql`
    create table if not exists ${log} (
      name text primary key,
      -- Tells our tables from any that the user keeps beside them.
      created_tables text[] not null,
      applied_at timestamptz not null default now()
    );
    ${sql.join(steps, sql``)}`.execute(db);
}

export async function defineViews(db: Database): Promise<void> {
  const files = sqlFiles(VIEWS).map((name) => sqlOf(VIEWS, name));
  await sql.join(files, sql``).execute(db);
}

/** The table that lists the applied migrations. It gives way to another tool's `migrations`. */
export async function migrationsTable(db: Database): Promise<string> {
  return (await findMigrationsTable(db)).name;
}

async function findMigrationsTable(db: Database) {
  const { rows } = await sql<{ name: string; ours: boolean; taken: boolean }>`
    select name, to_regclass(name) is not null as taken, exists (
      select from pg_attribute where attrelid = to_regclass(name) and attname = 'created_tables'
    ) as ours
    from unnest(array['migrations', 'dialometer_migrations']) as name`.execute(db);
  const found = rows.find(({ ours }) => ours) ?? rows.find(({ taken }) => !taken);
  return { name: found?.name ?? 'dialometer_migrations', exists: found?.ours };
}

async function appliedMigrations(db: Database): Promise<string[]> {
  const log = await findMigrationsTable(db);
  if (!log.exists) return [];
  const { rows } = await sql<{ name: string }>`
    select name from ${sql.table(log.name)} order by 1`.execute(db);
  return rows.map(({ name }) => name);
}

function sqlFiles(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.sql'))
    .sort();
}

function sqlOf(folder: string, name: string): RawBuilder<unknown> {
  return sql.raw(readFileSync(join(folder, name), 'utf8'));
}
