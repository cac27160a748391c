import type { Dump, TablePage } from '@dialometer/core/dump';
import { sql } from 'kysely';
import type { Database } from '../database.ts';
import { schemaState } from '../migrate.ts';
import { ourTables, type Table } from './catalogue.ts';

const ROWS_PER_PAGE = 1000;

/** Hands `use` the whole database as of one moment. */
export function withDump<Result>(
  db: Database,
  use: (dump: Dump) => Promise<Result>,
): Promise<Result> {
  const snapshot = db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only');
  return snapshot.execute(async (db) => {
    await sql`
      set local datestyle = 'ISO'; set local timezone = 'UTC';
      set local extra_float_digits = 1; set local bytea_output = 'hex'`.execute(db);
    const tables = await ourTables(db);
    const { applied } = await schemaState(db);
    return use({
      migrations: applied,
      sequences: await lastIds(db, tables),
      pages: pagesOf(db, tables),
    });
  });
}

async function lastIds(db: Database, tables: readonly Table[]): Promise<Record<string, number>> {
  const { rows } = await sql<{ name: string; id: number }>`
    select sequencename as name, last_value as id from pg_sequences
    where schemaname = current_schema() and last_value is not null
      and sequencename = any(${tables.flatMap(({ sequences }) => sequences)})
    order by 1`.execute(db);
  return Object.fromEntries(rows.map(({ name, id }) => [name, id]));
}

async function* pagesOf(db: Database, tables: readonly Table[]): AsyncGenerator<TablePage> {
  for (const { name: table, types } of tables) {
    const columns = Object.keys(types);
    const values = sql.join(columns.map((column) => sql`${sql.id(column)}::text`));
    await sql`
      declare dumped no scroll cursor for
      select to_json(array[${values}]) as cells from ${sql.table(table)}`.execute(db);
    for (;;) {
      const { rows } = await sql<{ cells: (string | null)[] }>`
        fetch ${sql.lit(ROWS_PER_PAGE)} from dumped`.execute(db);
      if (rows.length === 0) break;
      yield { table, columns, rows: rows.map(({ cells }) => cells) };
    }
    await sql`close dumped`.execute(db);
  }
}
