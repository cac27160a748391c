import { naturalMetric } from '../agreement/metric.ts';
import {
  type Id,
  levelShares,
  type RatingTable,
  ratingsByRater,
} from '../agreement/rating-table.ts';

export interface RaterQuality<Rater> {
  readonly rater: Rater;
  readonly ratings: number;
  readonly used: number;
  /** Agreement with the others' used ratings: 1 is perfect and 0 is chance. */
  readonly quality: number | undefined;
}

const FEWEST_SHARED_DIALOGS = 3;
/** Further raters of one dialog add little, and comparing all would take quadratic time. */
const MOST_COMPARISONS = 20;

/**
 * One figure for each known rater, the same under every aggregator. `used` is `all` after
 * `keepRatings`, so that excluded raters get a figure too and lower nobody else's.
 */
export function raterQualities<Rater extends Id>(
  all: RatingTable<Id, Rater>,
  used: RatingTable,
): RaterQuality<Rater>[] {
  const metric = naturalMetric(all);
  const byChance = metric.toPool(levelShares(used));
  const records = Array.from({ length: all.raters.length + 1 }, () => ({
    shared: 0,
    observed: 0,
    expected: 0,
  }));

  for (let dialog = 0; dialog < all.dialogs.length; dialog++) {
    const from = used.start[dialog]!;
    const to = Math.min(used.start[dialog + 1]!, from + MOST_COMPARISONS);
    for (let at = all.start[dialog]!; at < all.start[dialog + 1]!; at++) {
      const record = records[all.rater[at]!]!;
      let others = 0;
      let distance = 0;
      for (let other = from; other < to; other++) {
        if (used.rater[other] === all.rater[at]) continue;
        others++;
        distance += metric.between(all.level[at]!, used.level[other]!);
      }
      if (others === 0) continue;
      record.shared++;
      record.observed += distance / others;
      record.expected += byChance[all.level[at]!]!;
    }
  }
  const [given, kept] = [ratingsByRater(all), ratingsByRater(used)];
  return all.raters.map((rater, index) => {
    const { shared, observed, expected } = records[index]!;
    const isComparable = shared >= FEWEST_SHARED_DIALOGS && expected > 1e-9;
    return {
      rater,
      ratings: given[index]!,
      used: kept[index]!,
      quality: isComparable ? 1 - observed / expected : undefined,
    };
  });
}
