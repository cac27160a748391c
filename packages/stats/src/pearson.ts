import { sumOf } from '@dialometer/core/collections';
import { defined, type Statistic, undefinedBecause } from '@dialometer/core/statistic';
import { mean } from './mean.ts';

/** Pearson's r. */
export function pearson(first: readonly number[], second: readonly number[]): Statistic {
  if ([first, second].some((values) => values.every((value) => value === values[0]))) {
    return undefinedBecause('one of the two never varies');
  }
  const [x, y] = [centred(first), centred(second)];
  const product = (a: number[], b: number[]) => sumOf(a.keys(), (i) => a[i]! * b[i]!);
  return defined(product(x, y) / Math.sqrt(product(x, x) * product(y, y)));
}

function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}
