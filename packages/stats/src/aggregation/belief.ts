import type { Answer } from '@dialometer/core/questionnaire';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import type { RatingTable } from '../agreement/rating-table.ts';
import { dot } from '../arithmetic.ts';

/** What an aggregator makes of one dialog's ratings. */
export interface Belief {
  /** The expected rating. Absent where answers are not numbers. */
  readonly expected?: number;
  /** Present where `expected` is a mean, and the ratings show how noisy they are. */
  readonly standardError?: number;
  /** The probability of each level. Absent where the belief is about a point on the scale. */
  readonly distribution?: readonly number[];
}

/** Beliefs by the dialog's index in the table. */
export type Beliefs = (dialog: number) => Belief;

/** True answers, from gold or settled labels, by the dialog's index in the table. */
export type KnownAnswers = ReadonlyMap<number, Answer>;

export type Aggregator = (table: RatingTable, known: KnownAnswers) => Beliefs;

export interface RaterModel {
  readonly beliefs: Beliefs;
  /** The probability that the rater, asked about the dialog, would give this level. */
  predict(dialog: number, rater: number, level: number): number;
}

export function hasNumbers(levels: readonly Answer[]): levels is readonly number[] {
  return levels.every((level) => typeof level === 'number');
}

export function beliefIn(distribution: readonly number[], { levels }: RatingTable): Belief {
  return hasNumbers(levels)
    ? { distribution, expected: dot(distribution, levels) }
    : { distribution };
}

/** The probability that a normal variable lies nearer to this level than to any other. */
export function massAt(values: ArrayLike<number>, level: number, mean: number, sd: number): number {
  const upTo = (last: number) => {
    if (last < 0) return 0;
    if (last === values.length - 1) return 1;
    return normalCdf((values[last]! + values[last + 1]!) / 2, mean, sd);
  };
  return upTo(level) - upTo(level - 1);
}
