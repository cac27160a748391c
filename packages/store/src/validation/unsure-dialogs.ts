import type { Database } from '../database.ts';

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
