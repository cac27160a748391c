// Aggregators that treat all raters alike.

import { dialogMeans, disagreements } from '../agreement/coefficients.ts';
import { intervalMetric } from '../agreement/metric.ts';
import { type RatingTable, ratingsOf, valuesOf } from '../agreement/rating-table.ts';
import { type Beliefs, beliefIn, hasNumbers } from './belief.ts';

function voteShares(table: RatingTable, dialog: number): number[] {
  const { start, level } = table;
  const shares = table.levels.map(() => 0);
  const ratings = ratingsOf(table, dialog);
  for (let at = start[dialog]!; at < start[dialog + 1]!; at++) shares[level[at]!]! += 1 / ratings;
  return shares;
}

/** Each answer is as likely as its share of the votes. */
export function votes(table: RatingTable): Beliefs {
  return (dialog) => beliefIn(voteShares(table, dialog), table);
}

/** The most frequent answer, which is also taken as the expected rating. */
export function majority(table: RatingTable): Beliefs {
  const { levels } = table;
  if (!hasNumbers(levels)) return votes(table);
  return (dialog) => {
    const { distribution = [], expected: mean = 0 } = votes(table)(dialog);
    const most = Math.max(...distribution);
    const tied = levels.filter((_, level) => distribution[level] === most);
    const nearest = (a: number, b: number) => (Math.abs(a - mean) < Math.abs(b - mean) ? a : b);
    return { distribution, expected: tied.reduce(nearest) };
  };
}

export function mean(table: RatingTable): Beliefs {
  const means = dialogMeans(table, valuesOf(table));
  const noise = ratingNoise(table);
  return (dialog) => ({
    expected: means[dialog]!,
    standardError: noise && noise / Math.sqrt(ratingsOf(table, dialog)),
  });
}

export function median(table: RatingTable): Beliefs {
  const { start, level } = table;
  const values = valuesOf(table);
  const noise = ratingNoise(table);
  return (dialog) => {
    const sorted = level.slice(start[dialog], start[dialog + 1]).sort();
    const middle = (sorted.length - 1) / 2;
    return {
      expected: (values[sorted[Math.floor(middle)]!]! + values[sorted[Math.ceil(middle)]!]!) / 2,
      // Under normal noise a median varies up to pi / 2 times as much as a mean.
      standardError: noise && noise * Math.sqrt(Math.PI / 2 / sorted.length),
    };
  };
}

/** The pooled standard deviation of the ratings of one dialog, if any dialog has several. */
function ratingNoise(table: RatingTable): number | undefined {
  const values = valuesOf(table);
  let squares = 0;
  let freedom = 0;
  disagreements(table, intervalMetric(table)).forEach((distance, dialog) => {
    const others = Math.max(0, ratingsOf(table, dialog) - 1);
    squares += (distance / 2) * others;
    freedom += others;
  });
  return freedom > 0 ? Math.sqrt(squares / freedom) * (values.at(-1)! - values[0]!) : undefined;
}
