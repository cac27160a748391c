import {
  defined,
  type Estimate,
  type Statistic,
  undefinedBecause,
} from '@dialometer/core/statistic';
import { criticalValue } from './estimates/intervals.ts';
import { mean, standardDeviation } from './mean.ts';

/** The AUC of `first` less that of `second`, on the same dialogs (DeLong et al. 1988). */
export function aucDifference(
  first: readonly number[],
  second: readonly number[],
  good: readonly boolean[],
): Statistic<Estimate> {
  const classes = [true, false].map((isGood) => {
    const placed = (scores: readonly number[]) =>
      placements(
        scores.filter((_, at) => good[at] === isGood),
        scores.filter((_, at) => good[at] !== isGood),
      );
    const bySecond = placed(second);
    return placed(first).map((placement, at) => placement - bySecond[at]!);
  });
  if (classes.some(({ length }) => length < 2)) {
    return undefinedBecause('it takes two good and two bad dialogs');
  }
  const errors = classes.map((gaps) => standardDeviation(gaps) / Math.sqrt(gaps.length));
  const [estimate, margin] = [mean(classes[0]!), criticalValue() * Math.hypot(...errors)];
  return defined({ estimate, low: estimate - margin, high: estimate + margin });
}

/** For each score, the share of the others that lie below it. A tie counts half. */
function placements(scores: readonly number[], others: readonly number[]): number[] {
  const rising = Float64Array.from(others).sort();
  const shares = new Map<number, number>();
  let [below, upTo] = [0, 0];
  for (const score of Float64Array.from(scores).sort()) {
    while (rising[below]! < score) below++;
    while (rising[upTo]! <= score) upTo++;
    shares.set(score, (below + upTo) / 2 / rising.length);
  }
  return scores.map((score) => shares.get(score)!);
}
