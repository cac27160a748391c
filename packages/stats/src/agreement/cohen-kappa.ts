import type { Statistic } from '@dialometer/core/statistic';
import { type Coefficient, chanceCorrected } from './chance-corrected.ts';
import { type Metric, naturalMetric } from './metric.ts';
import { type Id, type RatingTable, ratingsByRater } from './rating-table.ts';

export interface PairAgreement<Rater extends Id = Id> {
  readonly raters: readonly [Rater, Rater];
  /** How many dialogs both rated. */
  readonly dialogs: number;
  readonly kappa: Statistic<Coefficient>;
}

/** Pairs grow with the square of the crowd, so only its busiest raters are paired. */
const BUSIEST_RATERS = 40;

/**
 * Cohen's kappa for the pairs of raters who share the most dialogs, with quadratic weights unless
 * the question is nominal.
 */
export function cohenKappas<Rater extends Id>(
  table: RatingTable<Id, Rater>,
  pairs = 10,
): PairAgreement<Rater>[] {
  const metric = naturalMetric(table);
  return sharedAnswers(table)
    .filter(({ first }) => first.length > 1)
    .sort((a, b) => b.first.length - a.first.length)
    .slice(0, pairs)
    .map(({ raters: [a, b], first, second }) => ({
      raters: [table.raters[a]!, table.raters[b]!],
      dialogs: first.length,
      kappa: kappaOf(first, second, metric, table.levels.length),
    }));
}

interface SharedAnswers {
  readonly raters: readonly [number, number];
  readonly first: number[];
  readonly second: number[];
}

function sharedAnswers(table: RatingTable): SharedAnswers[] {
  const { start, rater, level } = table;
  const busiest = busiestRaters(table);
  const shared = new Map<number, SharedAnswers>();
  for (let dialog = 0; dialog < table.dialogs.length; dialog++) {
    const present: number[] = [];
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
      if (busiest.has(rater[at]!)) present.push(at);
    }
    for (const a of present) {
      for (const b of present) {
        if (rater[a]! >= rater[b]!) continue;
        const key = rater[a]! * table.raters.length + rater[b]!;
        let pair = shared.get(key);
        if (!pair) {
          pair = { raters: [rater[a]!, rater[b]!], first: [], second: [] };
          shared.set(key, pair);
        }
        pair.first.push(level[a]!);
        pair.second.push(level[b]!);
      }
    }
  }
  return [...shared.values()];
}

function busiestRaters(table: RatingTable): Set<number> {
  const counts = ratingsByRater(table);
  const byWork = [...table.raters.keys()].sort((a, b) => counts[b]! - counts[a]!);
  return new Set(byWork.slice(0, BUSIEST_RATERS));
}

function kappaOf(first: number[], second: number[], metric: Metric, levels: number) {
  const [toFirst, toSecond] = [first, second].map((answers) => {
    const shares = new Float64Array(levels);
    for (const level of answers) shares[level]! += 1 / answers.length;
    return metric.toPool(shares);
  });
  const weights = new Float64Array(first.length).fill(1);
  return chanceCorrected(
    { values: weights.map((_, at) => metric.between(first[at]!, second[at]!)), weights },
    {
      values: weights.map((_, at) => (toSecond![first[at]!]! + toFirst![second[at]!]!) / 2),
      weights,
    },
  );
}
