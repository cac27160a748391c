import { sql } from 'kysely';
import type { Database } from '../database.ts';

export interface TrainingLabel {
  readonly dialogId: number;
  readonly rating: number;
  readonly ratings: number;
  /** Where the label is one known rater's only rating. */
  readonly raterId: number | null;
}

/** The human labels of a numeric question, in the dialogs' order of import. */
export async function trainingLabels(
  db: Database,
  corpusId: number,
  questionId: number,
): Promise<TrainingLabel[]> {
  const { rows } = await sql<TrainingLabel>`
    select h.dialog_id, coalesce(h.expected, h.value) as rating, h.ratings,
      case when h.ratings = 1 then (
        select min(a.rater_id) from used_ratings r join assignments a on a.id = r.assignment_id
        where r.dialog_id = h.dialog_id and r.question_id = h.question_id having count(*) = 1
      ) end as rater_id
    from human_labels h join dialogs d on d.id = h.dialog_id
    where d.corpus_id = ${corpusId} and h.question_id = ${questionId}
    order by h.dialog_id`.execute(db);
  return rows;
}

/** The questionnaires under which any dialog of the workspace has a human label. */
export async function labelledQuestionnaireNames(db: Database): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select distinct questionnaire_name as name from questions q
    where exists (select from human_labels where question_id = q.id)`.execute(db);
  return rows.map(({ name }) => name);
}
