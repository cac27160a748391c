import { sql } from 'kysely';
import { ourTables } from '../backup/catalogue.ts';
import type { Database } from '../database.ts';

/**
 * Leaves no deleted row in any file of the embedded database. It needs a superuser, keeps everyone
 * waiting, and takes time in proportion to all that is stored.
 */
export async function overwriteDeletedRows(db: Database): Promise<void> {
  const tables = sql.join((await ourTables(db)).map(({ name }) => sql.table(name)));
  // The planner keeps samples of values, and does not renew those of a table that is now empty.
  await sql`
    delete from pg_statistic
    where starelid in (select oid from pg_class where relnamespace = current_schema()::regnamespace)
  `.execute(db);
  await sql`vacuum (full, analyze) ${tables}`.execute(db);
  await sql`vacuum (full) pg_statistic`.execute(db);
  await discardLog(db);
}

/** PostgreSQL renames old segments of its write-ahead log for later use, with all that is in them. */
async function discardLog(db: Database): Promise<void> {
  await sql`set wal_recycle = off`.execute(db);
  const { rows } = await sql<{ segments: number }>`
    select count(*) as segments from pg_ls_waldir()
    where name >= pg_walfile_name(pg_current_wal_insert_lsn())`.execute(db);
  for (let left = rows[0]?.segments ?? 1; left > 0; left--) {
    // An empty segment is not switched.
    await sql`select pg_logical_emit_message(false, 'erasure', ''), pg_switch_wal()`.execute(db);
  }
  await sql`checkpoint`.execute(db);
  await sql`reset wal_recycle`.execute(db);
}
