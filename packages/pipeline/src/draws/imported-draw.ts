import type { Database } from '@dialometer/store/database';
import { insertRandomDraw, lockDraws } from '@dialometer/store/draws/draws';
import { currentFrame, importedWithoutDraw, undrawnDialogs } from '@dialometer/store/draws/frame';
import type { Scope } from '../scope/scope.ts';
import { scopeKeyOf, targetKeyOf } from '../scope/scope.ts';
import { recordChosenDraw } from './chosen-draw.ts';

/**
 * Records the dialogs that an import has just rated as a random sample within each system, or as
 * hand-picked. A dialog that is in a draw already keeps its place. Call it in the import's last
 * transaction, after the ratings are in. Returns the number of dialogs that it recorded.
 */
export async function recordImportedDraw(
  db: Database,
  scope: Scope,
  { handPicked = false }: { readonly handPicked?: boolean } = {},
): Promise<number> {
  const target = targetKeyOf(scope);
  await lockDraws(db, target);
  const rated = await importedWithoutDraw(db, target);
  if (rated.size === 0) return 0;
  if (handPicked) {
    await recordChosenDraw(db, scope, 'targeted', rated);
    return rated.size;
  }
  const frame = await currentFrame(db, scope.corpus.id);
  const strata = (await undrawnDialogs(db, target))
    .map(({ system, dialogIds }) => ({
      system,
      available: dialogIds.length,
      dialogIds: dialogIds.filter((id) => rated.has(id)),
    }))
    .filter(({ dialogIds }) => dialogIds.length > 0);
  await insertRandomDraw(db, { ...scopeKeyOf(scope), frame }, strata);
  return rated.size;
}
