import { defined, type Statistic, undefinedBecause } from '@dialometer/core/statistic';
import { dot } from './arithmetic.ts';
import { mean } from './mean.ts';

/** Pearson's r. */
export function pearson(first: readonly number[], second: readonly number[]): Statistic {
  if ([first, second].some((values) => values.every((value) => value === values[0]))) {
    return undefinedBecause('one of the two never varies');
  }
  const [x, y] = [centred(first), centred(second)];
  return defined(dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y)));
}

function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}
