import { type DialometerError, invalid } from '@dialometer/core/error';
import pg from 'pg';
import { type DatabaseLocation, poolFor } from './connect.ts';

export interface QueryResult {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly unknown[])[];
}

const OPEN = `
  begin read only;
  -- The planner overrates the cost of our views, and would compile for longer than they run.
  set local jit = off;
  -- A read-only transaction still lets a superuser write files. This role cannot.
  select set_config('role', 'pg_read_all_data', true) where pg_has_role('pg_read_all_data', 'member')`;

/** A cursor can only be declared for a query, which rules out every other kind of statement. */
const DECLARE = 'declare answer no scroll cursor for ';

/** The class of SQLSTATEs for a timeout or a shutdown. */
const STOPPED = '57';

/** Runs a user's query. Its transaction is read-only and is never committed. */
export async function readOnlyQuery(
  location: DatabaseLocation,
  query: string,
  signal?: AbortSignal,
): Promise<QueryResult> {
  const pool = poolFor(location);
  const client = await pool.connect();
  const abandon = () => pool.abandonQuery?.();
  try {
    await client.query(OPEN);
    signal?.addEventListener('abort', abandon);
    // The extended protocol takes one statement, so a semicolon cannot start another.
    await client.query({ text: DECLARE + query, queryMode: 'extended' } as pg.QueryConfig);
    const { fields, rows } = await client.query({
      text: 'fetch all from answer',
      rowMode: 'array',
      types: plainTypes(client),
    });
    return { columns: fields.map(({ name }) => name), rows };
  } catch (error) {
    const isQuerysFault = error instanceof pg.DatabaseError && !error.code?.startsWith(STOPPED);
    throw isQuerysFault ? refusal(error, query) : error;
  } finally {
    signal?.removeEventListener('abort', abandon);
    // Hanging up rolls the transaction back.
    client.release();
    await pool.end();
  }
}

/** `pg` would turn these into objects that depend on the local time zone, or that JSON mangles. */
function plainTypes(client: pg.PoolClient): pg.CustomTypesConfig {
  const { BYTEA, DATE, INTERVAL, TIMESTAMP } = pg.types.builtins;
  const types = new pg.TypeOverrides(client);
  for (const type of [BYTEA, DATE, INTERVAL, TIMESTAMP]) types.setTypeParser(type, String);
  return types;
}

function refusal({ message, hint, position }: pg.DatabaseError, query: string): DialometerError {
  const line = query.slice(0, Number(position) - DECLARE.length).split('\n').length;
  return invalid(
    message,
    hint ??
      'sql runs one SELECT and cannot write. docs/sql.md lists the views in the reports schema.',
    position && query.includes('\n') ? { file: 'query', line } : undefined,
  );
}
