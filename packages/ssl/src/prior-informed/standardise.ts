import { type Group, groupBy } from '@dialometer/core/collections';
import { valueOrNull } from '@dialometer/core/statistic';
import { clamp } from '@dialometer/stats/arithmetic';
import { standardDeviation } from '@dialometer/stats/mean';
import { pearson } from '@dialometer/stats/pearson';
import type { Example } from '../learner.ts';
import { addScaled } from '../numerics/linear-algebra.ts';
import { STANDARDISING } from './hyperparameters.ts';

/** Of each signal, and then of each outside score, over a corpus. */
export interface Moments {
  /** Null where no dialog has the value. */
  readonly means: readonly (number | null)[];
  /** Standard deviations. */
  readonly spreads: readonly number[];
}

/** Below this, what looks like spread is rounding. */
const LEAST_SPREAD = 1e-9;

/** The standard deviation of scores, unless they are all alike. */
export function spreadOf(scores: readonly number[]): number | undefined {
  const spread = standardDeviation(scores);
  return spread > LEAST_SPREAD ? spread : undefined;
}

/** 0 where either never varies. */
export function correlation(first: readonly number[], second: readonly number[]): number {
  return valueOrNull(pearson(first, second)) ?? 0;
}

function valueAt({ values, scores }: Example, column: number): number {
  return column < values.length
    ? values[column]!
    : (scores?.[column - values.length] ?? Number.NaN);
}

/** Of the `width` columns from `first` on. */
export function momentsOf(examples: readonly Example[], first: number, width: number): Moments {
  const counts = new Float64Array(width);
  const means = new Float64Array(width);
  const squares = new Float64Array(width);
  for (const example of examples) {
    for (let column = 0; column < width; column++) {
      const value = valueAt(example, first + column);
      if (!Number.isFinite(value)) continue;
      // Welford's update, under which a constant has a spread of exactly 0.
      const step = value - means[column]!;
      means[column]! += step / ++counts[column]!;
      squares[column]! += step * (value - means[column]!);
    }
  }
  return {
    means: Array.from(counts, (count, column) => (count > 0 ? means[column]! : null)),
    spreads: Array.from(counts, (count, column) => Math.sqrt(squares[column]! / count) || 0),
  };
}

/**
 * Returns a function that says how far from usual each value of an example is. A missing value
 * counts as usual. Each call overwrites the result of the one before.
 */
export function standardiser({ means, spreads }: Moments): (example: Example) => Float64Array {
  const centres = Float64Array.from(means, (mean) => mean ?? 0);
  const factors = Float64Array.from(spreads, (spread) => (spread > 0 ? 1 / spread : 0));
  const row = new Float64Array(means.length);
  return (example) => {
    for (let column = 0; column < row.length; column++) {
      const distance = (valueAt(example, column) - centres[column]!) * factors[column]! || 0;
      row[column] = clamp(distance, -STANDARDISING.clip, STANDARDISING.clip);
    }
    return row;
  };
}

/** How each group's dialogs differ from the usual, on average. It takes no labels to see that. */
function profilesOf<Key>(groups: Iterable<[Key, readonly Example[]]>, moments: Moments) {
  const standardise = standardiser(moments);
  const profiles = new Map<Key, Float64Array>();
  for (const [key, dialogs] of groups) {
    const profile = new Float64Array(moments.means.length);
    const weight = 1 / (dialogs.length + STANDARDISING.profileShrinkage);
    for (const dialog of dialogs) addScaled(profile, weight, standardise(dialog));
    profiles.set(key, profile);
  }
  return profiles;
}

export function systemProfiles(examples: readonly Example[], moments: Moments) {
  return profilesOf(
    groupBy(examples, ({ system }) => system),
    moments,
  );
}

/** Of the users who have enough dialogs for a profile to say more than each dialog does. */
export function userProfiles(examples: readonly Example[], moments: Moments) {
  const regulars = [...groupBy(examples, ({ user }) => user)].filter(
    (group): group is [string, Group<Example>] =>
      group[0] !== undefined && group[1].length > STANDARDISING.profileShrinkage,
  );
  return profilesOf(regulars, moments);
}
