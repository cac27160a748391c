import type { Database } from '@dialometer/store/database';
import { insertDraw } from '@dialometer/store/draws/draws';
import { type Scope, scopeKeyOf } from '../scope/scope.ts';

/** Records dialogs that were not taken at random: their labels only train. Returns the draw's id. */
export function recordChosenDraw(
  db: Database,
  scope: Scope,
  purpose: 'targeted' | 'gold',
  dialogIds: Iterable<number>,
): Promise<number> {
  const dialogs = Array.from(new Set(dialogIds), (dialogId) => ({ dialogId }));
  return insertDraw(db, { ...scopeKeyOf(scope), purpose }, dialogs);
}
