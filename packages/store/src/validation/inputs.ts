import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** Enough about what a validation reads to tell when any of it has changed. */
export async function validationInputs(
  db: Database,
  corpusId: number,
  questionnaireId: number,
): Promise<Record<string, unknown>> {
  const { rows } = await sql<{ inputs: Record<string, unknown> }>`
    select validation_inputs(${corpusId}, ${questionnaireId}) as inputs`.execute(db);
  return rows[0]?.inputs ?? {};
}
