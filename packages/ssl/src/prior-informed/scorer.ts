import { increment } from '@dialometer/core/collections';
import { dot } from '@dialometer/stats/arithmetic';
import type { Example } from '../learner.ts';
import { addScaled } from '../numerics/linear-algebra.ts';
import { TERMS, termAt, termCount, toolEventKeys, toolSetKey } from './signals/features.ts';
import { combine, hashOf } from './signals/words.ts';
import { type Moments, standardiser } from './standardise.ts';

/**
 * The categories that a dialog belongs to, each of which may have an effect of its own. They are
 * hashes, so that a stored model keeps nothing of a user or a task whose dialogs are deleted.
 */
export const FACTORS = {
  user: ({ user }) => (user === undefined ? [] : [hashOf(user)]),
  task: ({ task }) => (task === undefined ? [] : [hashOf(task)]),
  /** Trials of one task that use the same tools tend to end alike. */
  approach(example) {
    const tools = toolSetKey(example);
    return example.task === undefined || !tools ? [] : [combine(hashOf(example.task), tools)];
  },
  tools: toolEventKeys,
} satisfies Record<string, (example: Example) => Iterable<number>>;

export type Factor = keyof typeof FACTORS;

export function byFactor<Value>(valueFor: (factor: Factor) => Value): Record<Factor, Value> {
  const entries = Object.keys(FACTORS).map((factor) => [factor, valueFor(factor as Factor)]);
  return Object.fromEntries(entries);
}

type Effects<Key> = readonly (readonly [Key, number])[];

/** A linear score for a dialog: the higher, the better. Plain JSON. */
export interface LinearScorer {
  readonly moments: Moments;
  readonly offset: number;
  /** For each standardised signal and outside score. */
  readonly weights: readonly number[];
  readonly terms: readonly number[];
  readonly termWeights: readonly number[];
  /** What each known system adds, and each known category. Any other adds nothing. */
  readonly systems: Effects<string>;
  readonly effects: Record<Factor, Effects<number>>;
}

export type Weighted = readonly [weight: number, scorer: LinearScorer];

/** The scorers must have the same moments and terms. */
export function weightedSum(parts: readonly Weighted[]): LinearScorer {
  const { moments, terms } = parts[0]![1];
  const list = (length: number, of: (scorer: LinearScorer) => readonly number[]) => {
    const sums = new Float64Array(length);
    for (const [weight, scorer] of parts) addScaled(sums, weight, of(scorer));
    return Array.from(sums.map(rounded));
  };
  const keyed = <Key>(of: (scorer: LinearScorer) => Effects<Key>) => {
    const sums = new Map<Key, number>();
    for (const [weight, scorer] of parts) {
      for (const [key, effect] of of(scorer)) increment(sums, key, weight * effect);
    }
    return Array.from(sums, ([key, sum]) => [key, rounded(sum)] as const);
  };
  return {
    moments,
    terms,
    offset: list(1, ({ offset }) => [offset])[0]!,
    weights: list(moments.means.length, ({ weights }) => weights),
    termWeights: list(terms.length, ({ termWeights }) => termWeights),
    systems: keyed(({ systems }) => systems),
    effects: byFactor((factor) => keyed(({ effects }) => effects[factor])),
  };
}

/** Keeps the long lists of a stored model short. */
function rounded(weight: number): number {
  return Math.round(weight * 1e5) / 1e5 || 0;
}

/** What each of a dialog's terms counts for, so that long dialogs get no larger scores. */
export function termShare(example: Example): number {
  return 1 / Math.sqrt(termCount(example) || 1);
}

/** The parts whose sum is an example's score, besides the offset and its weighted signals. */
export function partsOf({ terms, termWeights, systems, effects }: LinearScorer) {
  const weightOfTerm = new Float32Array(TERMS);
  for (let index = 0; index < terms.length; index++) {
    weightOfTerm[terms[index]!] = termWeights[index]!;
  }
  const ofSystem = new Map(systems);
  return {
    wording(example: Example): number {
      let sum = 0;
      for (let index = termCount(example) - 1; index >= 0; index--) {
        sum += weightOfTerm[termAt(example, index)]!;
      }
      return sum * termShare(example);
    },
    system: ({ system }: Example) => ofSystem.get(system) ?? 0,
    ...byFactor((factor) => {
      const effectOf = new Map(effects[factor]);
      return (example: Example) => {
        let sum = 0;
        if (effectOf.size === 0) return sum;
        for (const key of FACTORS[factor](example)) sum += effectOf.get(key) ?? 0;
        return sum;
      };
    }),
  };
}

export function linearScore(scorer: LinearScorer): (example: Example) => number {
  const standardise = standardiser(scorer.moments);
  const weights = Float64Array.from(scorer.weights);
  const parts = Object.values(partsOf(scorer));
  return (example) => {
    let score = scorer.offset + dot(standardise(example), weights);
    for (const part of parts) score += part(example);
    return score;
  };
}
