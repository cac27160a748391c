import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { DB } from './tables/generated.ts';

/** Names are camelCase here and snake_case in SQL. */
export type Tables = DB;

/** The database, or a transaction on it. */
export type Database = Kysely<Tables>;

/**
 * Runs `work` in a transaction, or in the one that `db` already is. Inside, use only the handle
 * that `work` receives and wait for nothing else: on the embedded database everyone is waiting.
 */
export function atomically<Result>(
  db: Database,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  return db.isTransaction ? work(db) : db.transaction().execute(work);
}

/** Until the transaction ends, whoever asks for a lock of this name waits, in any process. */
export async function lock(db: Database, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${name}))`.execute(db);
}

/** Runs `work` in a transaction that is always rolled back. */
export async function withRollback<Result>(
  db: Database,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  const transaction = await db.startTransaction().execute();
  try {
    return await work(transaction);
  } finally {
    await transaction.rollback().execute();
  }
}

/** Runs `work` in a transaction that holds the lock of this name. */
export function withLock<Result>(
  db: Database,
  name: string,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  return atomically(db, async (db) => {
    await lock(db, name);
    return work(db);
  });
}

/** For a query that always gives one row, such as an aggregate. */
export async function onlyRow<Row>(db: Database, query: RawBuilder<Row>): Promise<Row> {
  return (await query.execute(db)).rows[0] as Row;
}
