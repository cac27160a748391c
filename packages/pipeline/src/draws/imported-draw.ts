import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Database } from '@dialometer/store/database';
import { insertDraw, insertRandomDraw, lockDraws } from '@dialometer/store/draws/draws';
import {
  currentFrame,
  dialogsWithSystems,
  stagedForQuestion,
  systemSizes,
} from '@dialometer/store/draws/frame';
import { drawnDialogs } from '@dialometer/store/draws/reach';
import { type Scope, scopeKeyOf } from '../scope/scope.ts';

/** Standard deviations of a Poisson count. */
const DEVIATIONS_BEYOND_CHANCE = 3;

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
  const systems = await systemSizes(db, corpus.id);
  let newlyRated = 0;
  for (const [index, question] of questionnaire.questions.entries()) {
    const rated = question.type === 'text' ? [] : await stagedForQuestion(db, importId, index + 1);
    if (rated.length === 0) continue;
    const target = { corpusId: corpus.id, questionId: question.rowId };
    const draw = { ...scopeKeyOf(scope), ...target, importId };
    const earlier = new Map((await drawnDialogs(db, target)).map((one) => [one.dialogId, one]));
    if (question.id === questionnaire.target) {
      newlyRated = rated.filter((id) => !earlier.has(id)).length;
    }
    const sample = new Set(rated.filter((id) => !isHandPicked(id)));
    const known = await dialogsWithSystems(db, corpus.id, [...sample, ...earlier.keys()]);
    const strata = strataOf(
      systems,
      known.map(({ id, system }) => ({
        id,
        system,
        isSampled: sample.has(id),
        wasDrawn: Boolean(earlier.get(id)?.drawnBy),
        wasPicked: earlier.get(id)?.drawnBy === null,
      })),
    );
    if (strata.length > 0) await insertRandomDraw(db, { ...draw, frame }, strata);
    const picked = rated.filter(isHandPicked).map((dialogId) => ({ dialogId }));
    if (picked.length > 0) await insertDraw(db, { ...draw, purpose: 'targeted' }, picked);
  }
  return newlyRated;
}

/** A dialog that is in the import's sample, or that an earlier draw took at random or by choice. */
interface KnownDialog extends Record<'isSampled' | 'wasDrawn' | 'wasPicked', boolean> {
  readonly id: number;
  readonly system: string;
}

/**
 * A random sample has its fair share of the dialogs that were hand-picked earlier. A file with far
 * more of them only repeats the earlier one, and they stay hand-picked.
 */
function strataOf(
  systems: readonly { system: string; size: number }[],
  known: readonly KnownDialog[],
) {
  const picked = known.filter(({ wasPicked }) => wasPicked);
  const fresh = known.filter(({ wasDrawn, wasPicked }) => !wasDrawn && !wasPicked);
  const neverTaken = sumOf(systems, ({ size }) => size) - (known.length - fresh.length);
  const expected = picked.length * (fresh.length / neverTaken || 0);
  const repeated = picked.filter(({ isSampled }) => isSampled).length;
  const isRepeat = repeated > expected + DEVIATIONS_BEYOND_CHANCE * Math.sqrt(expected);
  const bySystem = groupBy(known, ({ system }) => system);
  return systems
    .map(({ system, size }) => {
      const own = bySystem.get(system) ?? [];
      const undrawn = own.filter(({ wasDrawn }) => !wasDrawn);
      return {
        system,
        available: size - (own.length - undrawn.length),
        dialogIds: undrawn
          .filter(({ isSampled, wasPicked }) => isSampled && !(isRepeat && wasPicked))
          .map(({ id }) => id),
      };
    })
    .filter(({ dialogIds }) => dialogIds.length > 0);
}
