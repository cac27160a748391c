// An import stages its rows in short transactions, and its last transaction makes them visible.

import { DialometerError } from '@dialometer/core/error';
import { sql } from 'kysely';
import { atomically, type Database } from '../database.ts';

/** A running import says this often that it is alive. */
export const HEARTBEAT_MS = 10_000;
/** Silence for this long means that the process was killed. */
const ABANDONED_AFTER_MS = 30 * HEARTBEAT_MS;

/** Where a staged row was read. `file` is an index into the import's files. */
export interface Origin {
  readonly file: number;
  readonly line: number | null;
}

export async function beginImport(db: Database): Promise<number> {
  const insert = db.insertInto('imports').values({ files: [] }).returning('id');
  return (await insert.executeTakeFirstOrThrow()).id;
}

/** In a transaction, it also keeps the import from being discarded until the end. */
export async function keepAlive(db: Database, importId: number): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable('imports')
    .set({ touchedAt: sql`clock_timestamp()` })
    .where('id', '=', importId)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0) return;
  throw new DialometerError(
    'storage',
    'The import stood still for minutes, or an erasure ended it',
    {
      remedy: 'Run it again. Nothing was written.',
    },
  );
}

/** Holds the import while `work` publishes its rows. A dry run rolls everything back. */
export function lastTransaction<Result>(
  db: Database,
  importId: number,
  dryRun: boolean,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  return atomically(db, async (db) => {
    await keepAlive(db, importId);
    if (dryRun) await sql`savepoint dry_run`.execute(db);
    const result = await work(db);
    if (dryRun) await sql`rollback to savepoint dry_run`.execute(db);
    return result;
  });
}

/** `finishedAt` is the time of the transaction, which all that it creates shares. */
export async function finishImport(db: Database, importId: number, files: string[]): Promise<void> {
  await db.deleteFrom('stagedDialogs').where('importId', '=', importId).execute();
  await db.deleteFrom('stagedRatings').where('importId', '=', importId).execute();
  await db
    .updateTable('imports')
    .set({ files, finishedAt: sql`now()` })
    .where('id', '=', importId)
    .execute();
}

/** Removes every trace of an import, unless it has finished. */
export function discardImport(db: Database, importId: number): Promise<void> {
  return atomically(db, async (db) => {
    const unfinished = db
      .deleteFrom('imports')
      .where('id', '=', importId)
      .where('finishedAt', 'is', null);
    await unfinished.execute();
    await sql`
      with staged as (delete from staged_dialogs where import_id = ${importId} returning id)
      delete from transcripts where id in (select id from staged)`.execute(db);
    await db.deleteFrom('stagedRatings').where('importId', '=', importId).execute();
  });
}

export function discardAbandonedImports(db: Database): Promise<void> {
  return atomically(db, async (db) => {
    const { rows } = await sql<{ id: number }>`
      select id from imports
      where finished_at is null
        and touched_at < now() - ${ABANDONED_AFTER_MS} * interval '1 millisecond'
      for update skip locked`.execute(db);
    // An import that was discarded while it ran goes on staging until it notices.
    const orphans = await sql<{ id: number }>`
      select import_id as id from staged_dialogs union select import_id from staged_ratings
      except select id from imports`.execute(db);
    for (const { id } of [...rows, ...orphans.rows]) await discardImport(db, id);
  });
}
