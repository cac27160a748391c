import type { Estimate } from '@dialometer/core/statistic';
import { wilson } from '@dialometer/stats/estimates/intervals';
import { mean } from '@dialometer/stats/mean';

/** How often all of `k` trials of one task are good: pass^k of Yao et al. (2024). */
export interface AllSucceed {
  readonly k: number;
  /** Those with at least `k` rated trials. */
  readonly tasks: number;
  readonly share: Estimate;
}

const MOST_TRIALS = 8;
const FEWEST_TASKS = 10;

/** Takes, for each task, how good each rated trial is, from 0 to 1. Empty without repeated trials. */
export function allSucceed(tasks: readonly (readonly number[])[]): AllSucceed[] {
  const figures: AllSucceed[] = [];
  for (let k = 1; k <= MOST_TRIALS; k++) {
    const tried = tasks.filter(({ length }) => length >= k);
    if (tried.length < FEWEST_TASKS) break;
    const share = mean(tried.map((trials) => meanProduct(trials, k)));
    figures.push({ k, tasks: tried.length, share: wilson(share, tried.length) });
  }
  return figures.length > 1 ? figures : [];
}

/** Over all ways to choose `k` of the values. For zeros and ones it is C(good, k) / C(all, k). */
function meanProduct(values: readonly number[], k: number): number {
  const means = [1, ...new Array<number>(k).fill(0)];
  for (const [index, value] of values.entries()) {
    for (let size = Math.min(k, index + 1); size > 0; size--) {
      const withIt = size / (index + 1);
      means[size] =
        (1 - withIt) * (means[size] as number) + withIt * value * (means[size - 1] as number);
    }
  }
  return means[k] as number;
}
