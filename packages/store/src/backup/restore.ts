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
    if (applied.length > 0)
      await checkUnused(
        db,
        applied.some((name) => later.includes(name)),
      );
    await applyMigrations(
      db,
      dump.migrations.filter((name) => !applied.includes(name)),
    );

    const tables = await ourTables(db);
    // A failed import may have left staged rows.
    await sql`truncate ${sql.join(tables.map(({ name }) => sql.table(name)))} restart identity`.execute(
      db,
    );
    for await (const page of dump.pages) await insertPage(db, page, tables);
    for (const [sequence, id] of Object.entries(dump.sequences)) {
      await sql`select setval(${sequence}, ${id})`.execute(db);
    }

    await applyMigrations(db, later);
    await defineViews(db);
    await beforeCommit();
  });
  await sql`analyze`.execute(db);
}

async function checkUnused(db: Database, newerThanDump: boolean): Promise<void> {
  await sql`lock table corpora, raters`.execute(db);
  const { rows } = await sql`(select from corpora) union all (select from raters) limit 1`.execute(
    db,
  );
  if (rows.length === 0 && !newerThanDump) return;
  const cause =
    rows.length > 0 ? 'already holds data' : 'has been set up by a newer release than the backup';
  throw new DialometerError('conflict', `This database ${cause}, and a restore never overwrites`, {
    remedy: 'Restore into a new --workspace, or into a new, empty database in DATABASE_URL.',
  });
}

async function insertPage(db: Database, page: TablePage, tables: readonly Table[]): Promise<void> {
  const types = tables.find(({ name }) => name === page.table)?.types ?? {};
  const unknown = page.columns.find((column) => !Object.hasOwn(types, column));
  if (unknown) {
    throw invalid(
      `The backup has an unknown column ${page.table}.${unknown}`,
      'Use a backup just as db:backup wrote it.',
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
