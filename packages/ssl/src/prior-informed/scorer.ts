import { dot } from '@dialometer/stats/arithmetic';
import type { Example } from '../learner.ts';
import { TERMS, termAt, termCount } from './signals/features.ts';
import { combine } from './signals/words.ts';
import { type Moments, standardiser } from './standardise.ts';

/** A linear score for a dialog: the higher, the better. Plain JSON. */
export interface LinearScorer {
  readonly moments: Moments;
  /** For each standardised signal and imported score. */
  readonly weights: readonly number[];
  readonly terms: readonly number[];
  readonly termWeights: readonly number[];
  /** What each known system adds, and each known user, by `userKey`. Any other adds nothing. */
  readonly systems: readonly (readonly [string, number])[];
  readonly users: readonly (readonly [number, number])[];
}

/** A hash, so that a stored model does not keep the id of a user whose dialogs are deleted. */
export function userKey(user: string): number {
  let key = 1;
  for (let at = 0; at < user.length; at++) key = combine(key, user.charCodeAt(at));
  return key;
}

/** What each of a dialog's terms counts for, so that long dialogs get no larger scores. */
export function termShare(example: Example): number {
  return 1 / Math.sqrt(termCount(example) || 1);
}

/** The parts whose sum is an example's score, besides its weighted signals. */
export function partsOf({ terms, termWeights, systems, users }: LinearScorer) {
  const weightOfTerm = new Float32Array(TERMS);
  for (let index = 0; index < terms.length; index++) {
    weightOfTerm[terms[index]!] = termWeights[index]!;
  }
  const ofSystem = new Map(systems);
  const ofUser = new Map(users);
  return {
    wording(example: Example): number {
      let sum = 0;
      for (let index = termCount(example) - 1; index >= 0; index--) {
        sum += weightOfTerm[termAt(example, index)]!;
      }
      return sum * termShare(example);
    },
    system: ({ system }: Example) => ofSystem.get(system) ?? 0,
    user: ({ user }: Example) => (user === undefined ? 0 : (ofUser.get(userKey(user)) ?? 0)),
  };
}

export function scoresOf(scorer: LinearScorer, examples: readonly Example[]): number[] {
  const standardise = standardiser(scorer.moments);
  const weights = Float64Array.from(scorer.weights);
  const { wording, system, user } = partsOf(scorer);
  return examples.map(
    (example) =>
      dot(standardise(example), weights) + wording(example) + system(example) + user(example),
  );
}
