import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** The different values of one key of the dialogs' `meta`, with null if some dialog lacks it. */
export async function fieldValues(
  db: Database,
  corpusId: number,
  field: string,
): Promise<(string | null)[]> {
  const { rows } = await sql<{ value: string | null }>`
    select distinct meta ->> ${field}::text as value
    from dialogs where corpus_id = ${corpusId}`.execute(db);
  return rows.map(({ value }) => value);
}
