import { sumOf } from '@dialometer/core/collections';
import type { Database } from '@dialometer/store/database';
import { insertDraw, insertRandomDraw, lockDraws } from '@dialometer/store/draws/draws';
import { currentFrame, drawableDialogs, stagedForQuestion } from '@dialometer/store/draws/frame';
import { drawnDialogs } from '@dialometer/store/draws/reach';
import type { TargetKey } from '@dialometer/store/target-key';
import { type Scope, scopeKeyOf } from '../scope/scope.ts';

/**
 * Records the dialogs that an import rates as hand-picked, or else as a random sample within each
 * system. Call it in the import's last transaction. Returns the number of dialogs that no draw had
 * for the target question.
 */
export async function recordImportedDraws(
  db: Database,
  scope: Scope,
  importId: number,
  isHandPicked: (dialogId: number) => boolean,
): Promise<number> {
  const { corpus, questionnaire } = scope;
  await lockDraws(db, corpus.id);
  const frame = await currentFrame(db, corpus.id);
  let newlyRated = 0;
  for (const [index, question] of questionnaire.questions.entries()) {
    const rated = question.type === 'text' ? [] : await stagedForQuestion(db, importId, index + 1);
    if (rated.length === 0) continue;
    const target = { corpusId: corpus.id, questionId: question.rowId };
    const draw = { ...scopeKeyOf(scope), ...target, importId };
    const earlier = new Set((await drawnDialogs(db, target)).map(({ dialogId }) => dialogId));
    if (question.id === questionnaire.target) {
      newlyRated = rated.filter((id) => !earlier.has(id)).length;
    }
    const sample = new Set(rated.filter((id) => !isHandPicked(id)));
    const strata = await strataOf(db, target, sample, earlier);
    if (strata.length > 0) await insertRandomDraw(db, { ...draw, frame }, strata);
    const picked = rated.filter(isHandPicked).map((dialogId) => ({ dialogId }));
    if (picked.length > 0) await insertDraw(db, { ...draw, purpose: 'targeted' }, picked);
  }
  return newlyRated;
}

/**
 * A random sample has its fair share of the dialogs that were hand-picked earlier. A file with far
 * more of them only repeats the earlier one, and they stay hand-picked.
 */
async function strataOf(
  db: Database,
  target: TargetKey,
  sample: ReadonlySet<number>,
  earlier: ReadonlySet<number>,
) {
  const pools = (await drawableDialogs(db, target)).map(({ system, dialogs }) => ({
    system,
    dialogIds: dialogs.filter(({ isDrawn }) => !isDrawn).map(({ id }) => id),
  }));
  const undrawn = pools.flatMap(({ dialogIds }) => dialogIds);
  const [picked, fresh] = [true, false].map((wasPicked) => {
    const ids = undrawn.filter((id) => earlier.has(id) === wasPicked);
    return { dialogs: ids.length, sampled: sumOf(ids, (id) => Number(sample.has(id))) };
  }) as [Count, Count];
  const expected = picked.dialogs * (fresh.sampled / fresh.dialogs || 0);
  const isRepeat = picked.sampled > expected + 3 * Math.sqrt(expected);
  return pools
    .map(({ system, dialogIds }) => ({
      system,
      available: dialogIds.length,
      dialogIds: dialogIds.filter((id) => sample.has(id) && !(isRepeat && earlier.has(id))),
    }))
    .filter(({ dialogIds }) => dialogIds.length > 0);
}

type Count = Record<'dialogs' | 'sampled', number>;
