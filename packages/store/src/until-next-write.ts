import { sql } from 'kysely';
import type { Database } from './database.ts';

/** Repeats a slow read only once some transaction has committed, which changes the server's snapshot. */
export function untilNextWrite<Result>(db: Database) {
  let known = { snapshot: '', results: new Map<string, Result>() };
  return async (key: string, read: () => Promise<Result>): Promise<Result> => {
    const { rows } = await sql<{ snapshot: string }>`
      select pg_current_snapshot()::text as snapshot`.execute(db);
    const snapshot = rows[0]?.snapshot ?? '';
    if (snapshot !== known.snapshot) known = { snapshot, results: new Map() };
    const { results } = known;
    if (!results.has(key)) results.set(key, await read());
    return results.get(key) as Result;
  };
}
