import type { Database } from '../database.ts';

/** A HIT's dialogs in their order. Positions have gaps where the user has deleted a dialog. */
export function itemsOfHit(db: Database, hitId: number) {
  return db
    .selectFrom('hitDialogs')
    .select(['dialogId', 'position', 'attentionCheck'])
    .where('hitId', '=', hitId)
    .orderBy('position')
    .execute();
}
