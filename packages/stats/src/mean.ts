import { sumOf } from '@dialometer/core/collections';
import { defined, type Statistic, undefinedBecause } from '@dialometer/core/statistic';
import { sum } from './arithmetic.ts';

/** `values` must not be empty. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Of a sample of at least two values. */
export function standardDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(sumOf(values, (value) => (value - centre) ** 2) / (values.length - 1));
}

/** Of the mean. */
export function standardError(values: readonly number[]): Statistic {
  if (values.length < 2) return undefinedBecause('it takes two values to see a spread');
  return defined(standardDeviation(values) / Math.sqrt(values.length));
}
