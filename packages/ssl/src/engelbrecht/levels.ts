import { isGood } from '@dialometer/core/scale';
import { dot } from '@dialometer/stats/arithmetic';
import type { FeatureRow, LabelledExample, TargetScale } from '../learner.ts';

/** The paper's "worse than fair", "fair" and "better than fair". */
export const LEVELS = [1, 2, 3] as const;

/** The ratings from which a dialog has level 2 and level 3. */
export type Cuts = readonly [number, number];

export interface LevelledRow extends FeatureRow {
  readonly level: number;
}

/** The probability of each level, in order. */
export type Distribution = readonly number[];

/**
 * Level 3 is good. Level 2 is the best option that is not or, where the scale has none to spare,
 * the upper half of the bad range. On a five-point scale, good from 4, these are the paper's cuts.
 */
export function defaultCuts({ min, levels = [], threshold }: TargetScale): Cuts {
  const [fair, poor] = levels.filter((level) => level < threshold).reverse();
  return [poor === undefined ? (min + threshold) / 2 : (poor + fair!) / 2, threshold];
}

export function levelled({ values, tokens, rating }: LabelledExample, cuts: Cuts): LevelledRow {
  return { values, tokens, level: 1 + cuts.filter((cut) => isGood(rating, cut)).length };
}

/** Σ level × probability. The paper divides by 3 once more, which is a slip. */
export function meanLevel(distribution: Distribution): number {
  return dot(distribution, LEVELS);
}
