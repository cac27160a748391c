import { advice, option } from '@dialometer/core/advice';
import type { Dump, TablePage } from '@dialometer/core/dump';
import { DialometerError, invalid } from '@dialometer/core/error';
import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import { atomically, type Database } from '../database.ts';
import {
  applyMigrations,
  defineViews,
  lockSchema,
  migrationsAfter,
  schemaState,
} from '../migrate.ts';
import { ourTables, type Table } from './catalogue.ts';

/**
 * Loads a dump into an empty database, all of it or none. The rows go into the schema that they
 * came from, and then through the same migrations as a database that was never moved.
 */
export async function restoreDump(
  db: Database,
  dump: Dump,
  beforeCommit: () => Promise<void>,
): Promise<void> {
  const later = migrationsAfter(dump.migrations);
  await atomically(db, async (db) => {
    await lockSchema(db);
    const { applied } = await schemaState(db);
    if (applied.length > 0) await checkUnused(db);
    const isNewer = applied.some((name) => later.includes(name));
    await (isNewer ? loadThroughScratchSchema : load)(db, dump);
    await defineViews(db);
    await beforeCommit();
  });
  await sql`analyze`.execute(db);
}

async function checkUnused(db: Database): Promise<void> {
  await sql`lock table corpora, raters`.execute(db);
  const { rows } = await sql`(select from corpora) union all (select from raters) limit 1`.execute(
    db,
  );
  if (rows.length === 0) return;
  const message = 'This database already holds data, and a restore never overwrites';
  throw new DialometerError('conflict', message, {
    remedy: advice`Restore with a new ${option('directory')}, or into a new, empty database in DATABASE_URL.`,
  });
}

async function load(db: Database, dump: Dump): Promise<void> {
  const { pending } = await schemaState(db);
  const earlier = pending.filter((name) => dump.migrations.includes(name));
  await applyMigrations(db, earlier);
  const tables = await emptiedTables(db);
  for await (const page of dump.pages) await insertPage(db, page, tables);
  for (const [sequence, id] of Object.entries(dump.sequences)) {
    await sql`select setval(${sequence}, ${id})`.execute(db);
  }
  await applyMigrations(db, migrationsAfter(dump.migrations));
}

/** Any command sets up today's schema, so an older dump is migrated beside it and then copied. */
async function loadThroughScratchSchema(db: Database, dump: Dump): Promise<void> {
  const scratch = 'dialometer_restore';
  await applyMigrations(db, (await schemaState(db)).pending);
  const { rows } = await sql<{ path: string }>`
    select current_setting('search_path') as path`.execute(db);
  await sql`create schema ${sql.id(scratch)}; set local search_path = ${sql.id(scratch)}`.execute(
    db,
  );
  await load(db, dump);
  await sql`select set_config('search_path', ${rows[0]?.path}, true)`.execute(db);

  for (const { name, types } of await emptiedTables(db)) {
    const columns = sql.join(Object.keys(types).map((column) => sql.id(column)));
    await sql`
      insert into ${sql.table(name)} (${columns}) overriding system value
      select ${columns} from ${sql.id(scratch, name)}`.execute(db);
  }
  await sql`
    select setval(sequencename::text, last_value) from pg_sequences
    where schemaname = ${scratch}`.execute(db);
  await sql`drop schema ${sql.id(scratch)} cascade`.execute(db);
}

/** A failed import may have left staged rows. */
async function emptiedTables(db: Database): Promise<Table[]> {
  const tables = await ourTables(db);
  const names = sql.join(tables.map(({ name }) => sql.table(name)));
  await sql`truncate ${names} restart identity`.execute(db);
  return tables;
}

async function insertPage(db: Database, page: TablePage, tables: readonly Table[]): Promise<void> {
  const types = tables.find(({ name }) => name === page.table)?.types ?? {};
  const unknown = page.columns.find((column) => !Object.hasOwn(types, column));
  if (unknown) {
    throw invalid(
      `The backup has an unknown column ${page.table}.${unknown}`,
      'Use a backup just as Dialometer wrote it.',
    );
  }
  const names = sql.join(page.columns.map((column) => sql.id(column)));
  const casts = page.columns.map(
    (column) => sql`${sql.id(column)}::${sql.raw(types[column] as string)}`,
  );
  const arrays = page.columns.map((_, index) =>
    arrayOf(
      'text',
      page.rows.map((row) => row[index]),
    ),
  );
  await sql`
    insert into ${sql.table(page.table)} (${names}) overriding system value
    select ${sql.join(casts)} from unnest(${sql.join(arrays)}) as page (${names})`.execute(db);
}
