import { defined, type Statistic, undefinedBecause } from '@dialometer/core/statistic';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { mean, standardError } from './mean.ts';

export interface TTest {
  /** The mean of the first sample less that of the second. */
  readonly difference: number;
  readonly t: number;
  readonly degreesOfFreedom: number;
  /** Two-sided. */
  readonly p: number;
}

/** Differences smaller than this are rounding errors, however regular they are. */
const ROUNDING = 1e-12;

/** Whether two measurements of the same items differ on average. */
export function pairedTTest(first: readonly number[], second: readonly number[]): Statistic<TTest> {
  const differences = first.map((value, i) => value - second[i]!);
  const error = standardError(differences);
  if (!error.defined) return error;
  if (error.value < ROUNDING) return undefinedBecause('the difference is the same in every pair');
  const difference = mean(differences);
  const [t, degreesOfFreedom] = [difference / error.value, differences.length - 1];
  return defined({ difference, t, degreesOfFreedom, p: twoSidedP(t, degreesOfFreedom) });
}

export function twoSidedP(t: number, degreesOfFreedom: number): number {
  return 2 * tCdf(-Math.abs(t), degreesOfFreedom);
}
