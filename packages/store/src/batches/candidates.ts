// The dialogs that a batch can take other than at random. All are given as row ids.

import { sql } from 'kysely';
import type { Database } from '../database.ts';
import { randomlyDrawn } from '../draws/frame.ts';

export async function goldDialogs(
  db: Database,
  corpusId: number,
  questionIds: number[],
): Promise<number[]> {
  const rows = await db
    .selectFrom('goldAnswers')
    .innerJoin('dialogs', 'dialogs.id', 'dialogId')
    .select('dialogId')
    .distinct()
    .where('corpusId', '=', corpusId)
    .where('questionId', 'in', questionIds)
    .orderBy('dialogId')
    .execute();
  return rows.map(({ dialogId }) => dialogId);
}

/**
 * Those without a human label that the current model abstained on, least certain first. A random
 * draw's own are left out: filling its gaps with only the hard dialogs would bias the scores.
 */
export async function abstainedDialogs(
  db: Database,
  corpusId: number,
  questionId: number,
): Promise<number[]> {
  const { rows } = await sql<{ dialogId: number }>`
    select dialog_id from current_predictions p
    where corpus_id = ${corpusId} and question_id = ${questionId} and abstained
      and not exists (
        select from human_labels h where h.dialog_id = p.dialog_id and h.question_id = p.question_id)
      and dialog_id not in (${randomlyDrawn({ corpusId, questionId })})
    order by abs(p_good - 0.5), dialog_id`.execute(db);
  return rows.map(({ dialogId }) => dialogId);
}

/** The row ids of dialogs whose human label needs more ratings, least certain first. */
export async function unsureDialogs(
  db: Database,
  corpusId: number,
  questionId: number,
): Promise<number[]> {
  const rows = await db
    .selectFrom('humanLabels')
    .innerJoin('dialogs', 'dialogs.id', 'dialogId')
    .select('dialogId')
    .where('corpusId', '=', corpusId)
    .where('questionId', '=', questionId)
    .where('unsure', '=', true)
    .orderBy('certainty')
    .orderBy('dialogId')
    .execute();
  return rows.map(({ dialogId }) => dialogId);
}
