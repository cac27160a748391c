import type { ColumnType } from 'kysely';

/** Read as a value and written as JSON text, since `pg` would send an array as a SQL array. */
export type Json<Value> = ColumnType<Value, string, string>;
