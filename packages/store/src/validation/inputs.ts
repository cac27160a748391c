import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { StoredQuestionnaire } from '../questionnaires.ts';

/** Enough about what a validation reads to tell when any of it has changed. */
export interface ValidationInputs {
  readonly questionnaire: number;
  readonly ratings: number;
  /** Tells ratings that replaced as many others. */
  readonly lastAssignment: number | null;
  readonly rejected: number;
  /** A digest of the overrides, gold answers and settled labels. */
  readonly decisions: string | null;
}

export async function validationInputs(
  db: Database,
  corpusId: number,
  { rowId, questions }: StoredQuestionnaire,
): Promise<ValidationInputs> {
  const asked = sql`question_id = any(${arrayOf(
    'integer',
    questions.map((question) => question.rowId),
  )})`;
  const { rows } = await sql<ValidationInputs>`
    select ${rowId}::integer as questionnaire, count(*)::integer as ratings,
      max(assignment_id) as last_assignment,
      (select count(*)::integer from assignments
        where corpus_id = ${corpusId} and platform_status = 'rejected') as rejected,
      (select md5(string_agg(decision, '' order by decision)) from (
        select dialog_id, overrides::text as decision from overrides
        union all select dialog_id, 'gold' || gold_answers::text from gold_answers where ${asked}
        union all select dialog_id, settled_answers::text from settled_answers where ${asked}
      ) as decided join dialogs on dialogs.id = dialog_id where corpus_id = ${corpusId}) as decisions
    from ratings join dialogs on dialogs.id = dialog_id
    where corpus_id = ${corpusId} and ${asked}`.execute(db);
  return rows[0] as ValidationInputs;
}
