import { DialometerError } from '@dialometer/core/error';
import { choiceOf } from '@dialometer/core/phrases';
import { onlyCompares } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import { coordinatedSample } from '@dialometer/stats/estimates/allocation';
import type { Database } from '@dialometer/store/database';
import {
  anyRandomlyDrawn,
  type DrawnStratum,
  insertRandomDraw,
  lockDraws,
} from '@dialometer/store/draws/draws';
import { currentFrame, drawableDialogs } from '@dialometer/store/draws/frame';
import { randomDraws } from '@dialometer/store/draws/reach';
import type { Period } from '@dialometer/store/period';
import { type Scope, scopeKeyOf, targetKeyOf } from '../scope/scope.ts';
import { cohortsOf } from './cohorts.ts';
import { matchedSample } from './pairs.ts';

export interface RandomDrawOptions {
  readonly size: number;
  readonly seed: number;
  /** All of them by default. */
  readonly systems?: readonly string[];
  readonly period?: Period | undefined;
}

export interface RandomDraw {
  /** In random order, so that work which stops early still leaves a random sample. */
  readonly dialogIds: readonly number[];
  /** The same dialogs, with those together that are different systems' tries at one task. */
  readonly sets: readonly (readonly number[])[];
  readonly strata: readonly DrawnStratum[];
  readonly seed: number;
  readonly frame: string;
}

/**
 * Chooses equally many dialogs of each system, among those that no random draw has taken. It gives
 * fewer than `size`, or none, where fewer are left. Nothing is written.
 */
export async function chooseRandomDraw(
  db: Database,
  scope: Scope,
  { size, seed, systems, period }: RandomDrawOptions,
): Promise<RandomDraw> {
  // In this order, dialogs that an import adds meanwhile count as out of reach, which is safe.
  const frame = await currentFrame(db, scope.corpus.id, period);
  const target = targetKeyOf(scope);
  const draws = await randomDraws(db, target);
  const drawable = onlySystems(await drawableDialogs(db, target, period), systems);
  const pools = drawable.map(({ system, dialogs }) =>
    cohortsOf(system, dialogs, draws).map((cohort) => {
      const items = cohort.dialogs.filter(({ isDrawn }) => !isDrawn);
      return { system, items, drawn: cohort.dialogs.length - items.length };
    }),
  );
  const random = seededRandom(seed);
  // Scores of single dialogs need a sample of all tasks, whether or not the systems share them.
  const sets = onlyCompares(scope.questionnaire.questions)
    ? matchedSample(
        drawable.flatMap(({ system, dialogs }) =>
          dialogs.map(({ id, task, isDrawn }) => ({ id, system, task, isDrawn })),
        ),
        size,
        random,
      )
    : coordinatedSample(pools, size, random).map((set) => set.map(({ id }) => id));
  const taken = new Set(sets.flat());
  const strata = pools.flat().map(({ system, items }) => ({
    system,
    available: items.length,
    dialogIds: items.filter(({ id }) => taken.has(id)).map(({ id }) => id),
  }));
  return { dialogIds: [...taken], sets, strata, seed, frame };
}

/**
 * Call it in the transaction that creates the batch. A round of a batch that stops once it is decided
 * gives its critical value. Returns the draw's id.
 */
export async function recordRandomDraw(
  db: Database,
  scope: Scope,
  { strata, seed, frame }: RandomDraw,
  criticalValue?: number,
): Promise<number> {
  const target = targetKeyOf(scope);
  await lockDraws(db, scope.corpus.id);
  const dialogIds = strata.flatMap(({ dialogIds }) => dialogIds);
  if (await anyRandomlyDrawn(db, target, dialogIds)) {
    throw new DialometerError('conflict', 'Another command has just drawn some of these dialogs', {
      remedy: 'Nothing was published. Run the command again if you want a further batch.',
    });
  }
  return insertRandomDraw(db, { ...scopeKeyOf(scope), seed, frame, criticalValue }, strata);
}

/** The entries of the named systems, or all where none is named. An unknown name is an error. */
export function onlySystems<Entry extends { readonly system: string }>(
  entries: readonly Entry[],
  names: readonly string[] | undefined,
): readonly Entry[] {
  if (!names?.length) return entries;
  const known = [...new Set(entries.map(({ system }) => system))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new DialometerError('not-found', `The corpus has no system "${unknown}"`, {
      remedy: `Name ${choiceOf(known)}.`,
    });
  }
  return entries.filter(({ system }) => names.includes(system));
}
