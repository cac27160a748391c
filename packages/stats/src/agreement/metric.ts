import { dot } from '../arithmetic.ts';
import { type RatingTable, valuesOf } from './rating-table.ts';

/**
 * How far apart two answers are. Sums over pairs come in closed form, so that neither a dialog
 * with many ratings nor a scale with many values costs quadratic time.
 */
export interface Metric {
  between(a: number, b: number): number;
  /** The mean distance over the pairs among `level[from]` up to `level[to]`: two or more. */
  within(level: Int32Array, from: number, to: number): number;
  /** For each level, its mean distance to an answer drawn from these shares. */
  toPool(shares: Float64Array): Float64Array;
}

/** Answers are the same or they differ. */
export function nominalMetric(levels: number): Metric {
  const seen = new Int32Array(levels);
  return {
    between: (a, b) => (a === b ? 0 : 1),
    within(level, from, to) {
      let matches = 0;
      for (let at = from; at < to; at++) matches += seen[level[at]!]!++;
      for (let at = from; at < to; at++) seen[level[at]!] = 0;
      return 1 - (2 * matches) / ((to - from) * (to - from - 1));
    },
    toPool: (shares) => shares.map((share) => 1 - share),
  };
}

/** The squared difference of the levels' positions, scaled so that the ends are 1 apart. */
function squaredMetric(positions: Float64Array): Metric {
  const span = positions.at(-1)! - positions[0]! || 1;
  const x = positions.map((position) => (position - positions[0]!) / span);
  return {
    between: (a, b) => (x[a]! - x[b]!) ** 2,
    within(level, from, to) {
      // Measuring from the first answer makes unanimity exactly 0.
      const origin = x[level[from]!]!;
      let sum = 0;
      let squares = 0;
      for (let at = from + 1; at < to; at++) {
        const offset = x[level[at]!]! - origin;
        sum += offset;
        squares += offset * offset;
      }
      return (2 * (squares - (sum * sum) / (to - from))) / (to - from - 1);
    },
    toPool(shares) {
      const mean = dot(shares, x);
      const deviations = x.map((position) => (position - mean) ** 2);
      const variance = dot(shares, deviations);
      return deviations.map((deviation) => deviation + variance);
    },
  };
}

export function intervalMetric(table: RatingTable): Metric {
  return squaredMetric(valuesOf(table));
}

/** Krippendorff's ordinal distance is the squared difference of the levels' mid-ranks. */
export function ordinalMetric(shares: Float64Array): Metric {
  let below = 0;
  return squaredMetric(
    shares.map((share) => {
      below += share;
      return below - share / 2;
    }),
  );
}

/** Quadratic weights where the question has an order, and none where it has not. */
export function naturalMetric(table: RatingTable): Metric {
  return table.question.type === 'nominal'
    ? nominalMetric(table.levels.length)
    : intervalMetric(table);
}
