import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DialometerError } from '@dialometer/core/error';
import { packageRoot } from '@dialometer/core/installation';
import { sql } from 'kysely';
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

export async function applyMigrations(db: Database, names: readonly string[]): Promise<void> {
  const log = await migrationsTable(db);
  await sql`
    create table if not exists ${sql.table(log)} (
      name text primary key,
      -- Tells our tables from any that the user keeps beside them.
      created_tables text[] not null,
      applied_at timestamptz not null default now()
    )`.execute(db);
  for (const name of names) {
    const before = await tableNames(db);
    await runFile(db, join(MIGRATIONS, name));
    const created = (await tableNames(db)).filter((table) => !before.includes(table));
    await sql`insert into ${sql.table(log)} values (${name}, ${created})`.execute(db);
  }
}

export async function defineViews(db: Database): Promise<void> {
  for (const name of sqlFiles(VIEWS)) await runFile(db, join(VIEWS, name));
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

async function tableNames(db: Database): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = current_schema() order by 1`.execute(
    db,
  );
  return rows.map(({ name }) => name);
}

function sqlFiles(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.sql'))
    .sort();
}

function runFile(db: Database, path: string): Promise<unknown> {
  return sql.raw(readFileSync(path, 'utf8')).execute(db);
}
