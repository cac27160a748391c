import { chunks } from '@dialometer/core/collections';
import { type RawBuilder, sql } from 'kysely';
import { type ArrayType, binaryArray } from './binary-array.ts';
import type { Database, Tables } from './database.ts';

/** The fields of a row to send, each with its SQL type. `json` and `jsonb` values are JSON text. */
export type ColumnTypes<Row> = { readonly [Field in keyof Row]?: ArrayType };

const ROWS_PER_STATEMENT = 20_000;

/**
 * Rows as a table named `sent`, for a `from` or `join`, with one parameter for each column.
 * This is the fast way in: COPY FROM STDIN would hang the embedded database.
 */
export function unnested<Row>(rows: readonly Row[], columns: ColumnTypes<Row>): RawBuilder<Row> {
  const arrays = (Object.entries(columns) as [keyof Row, ArrayType][]).map(([field, type]) =>
    arrayOf(
      type,
      rows.map((row) => row[field]),
    ),
  );
  return sql`unnest(${sql.join(arrays)}) as sent (${columnList(columns)})`;
}

/** One array parameter, as in `where id = any(...)`. */
export function arrayOf<Value>(type: ArrayType, values: readonly Value[]): RawBuilder<Value[]> {
  return sql`${binaryArray(type, values)}::${sql.raw(type)}[]`;
}

/** The column `id` of a query, rising. One JSON array comes several times as fast as rows do. */
export async function idsFrom(db: Database, query: RawBuilder<unknown>): Promise<number[]> {
  const { rows } = await sql<{ ids: number[] | null }>`
    select json_agg(id order by id) as ids from (${query}) as found`.execute(db);
  return rows[0]?.ids ?? [];
}

/** Several statements for many rows: pass a transaction if they must land together. */
export async function insertRows<Row>(
  db: Database,
  table: keyof Tables,
  columns: ColumnTypes<NoInfer<Row>>,
  rows: readonly Row[],
  onConflict: RawBuilder<unknown> = sql``,
): Promise<void> {
  for (const chunk of chunks(rows, ROWS_PER_STATEMENT)) {
    await sql`
      insert into ${sql.table(table)} (${columnList(columns)})
      select * from ${unnested(chunk, columns)} ${onConflict}`.execute(db);
  }
}

/** Call after a large load: the embedded database has no autovacuum to do it. */
export async function analyze(db: Database, ...tables: (keyof Tables)[]): Promise<void> {
  await sql`analyze ${sql.join(tables.map((table) => sql.table(table)))}`.execute(db);
}

/** Call after replacing many rows, outside a transaction, to make their room reusable. */
export async function vacuum(db: Database, ...tables: (keyof Tables)[]): Promise<void> {
  await sql`vacuum (analyze) ${sql.join(tables.map((table) => sql.table(table)))}`.execute(db);
}

function columnList(columns: object): RawBuilder<unknown> {
  return sql.join(Object.keys(columns).map((field) => sql.ref(field)));
}
