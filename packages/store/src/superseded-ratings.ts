import { sql } from 'kysely';
import { arrayOf } from './bulk.ts';
import type { Database } from './database.ts';
import type { StoredQuestionnaire } from './questionnaires.ts';

/** Ratings of questions that an earlier version of the questionnaire worded differently. */
export async function countSupersededRatings(
  db: Database,
  corpusId: number,
  { id, questions }: StoredQuestionnaire,
): Promise<number> {
  const current = questions.map(({ rowId }) => rowId);
  const { rows } = await sql<{ count: number }>`
    select count(*)::integer from questions
    join ratings on question_id = questions.id join dialogs on dialogs.id = dialog_id
    where questionnaire_name = ${id} and questions.id <> all(${arrayOf('integer', current)})
      and corpus_id = ${corpusId}`.execute(db);
  return rows[0]?.count ?? 0;
}
