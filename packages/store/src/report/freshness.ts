import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** Which results are older than the ratings. The reporting views say the same. */
export interface Freshness {
  readonly validationStale: boolean;
  readonly modelStale: boolean;
}

export async function freshnessOf(
  db: Database,
  corpusId: number,
  questionnaireId: number,
): Promise<Freshness> {
  const { rows } = await sql<Freshness>`
    select validation_stale, model_stale from scopes
    where corpus_id = ${corpusId} and questionnaire_id = ${questionnaireId}`.execute(db);
  return rows[0] ?? { validationStale: false, modelStale: false };
}
