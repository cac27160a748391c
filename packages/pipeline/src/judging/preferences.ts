// What a judge made of the pairs. It is the judge's view, and enters no score.

import { groupBy } from '@dialometer/core/collections';
import type { Estimate } from '@dialometer/core/statistic';
import { bradleyTerry } from '@dialometer/stats/estimates/bradley-terry';
import { mean } from '@dialometer/stats/mean';
import type { JudgedPair } from '@dialometer/store/judging/pairs';

export interface JudgePreferences {
  readonly question: string;
  /** Those that it answered in both orders, whose mean is its answer. */
  readonly pairs: number;
  /** Best first. */
  readonly systems: readonly { readonly system: string; readonly winRate: Estimate }[];
  /** The share of pairs in which the order changed nothing. */
  readonly consistent: number;
  /** A half means no bias towards one side. */
  readonly firstSideWins: number;
  /** Of the pairs in which both it and people name a winner, those in which it is the same. */
  readonly agreement: Record<'same' | 'pairs', number>;
}

const TIE = 0.5;

export function judgePreferences(pairs: readonly JudgedPair[]): JudgePreferences[] {
  return Array.from(
    groupBy(pairs, ({ question }) => question),
    ([question, own]) => {
      const comparisons = own.map((pair) => ({
        ...pair,
        outcome: (pair.whenFirst + pair.whenSecond) / 2,
        weight: 1,
        rater: undefined,
      }));
      const model = bradleyTerry(comparisons);
      const decided = comparisons.flatMap(({ outcome, people }) =>
        people === null || people === TIE || outcome === TIE
          ? []
          : { isSame: people > TIE === outcome > TIE },
      );
      return {
        question,
        pairs: own.length,
        systems: model.groups
          .flat()
          .map((system) => ({ system, winRate: model.winRate(system) }))
          .sort((a, b) => b.winRate.estimate - a.winRate.estimate),
        consistent: mean(own.map(({ whenFirst, whenSecond }) => Number(whenFirst === whenSecond))),
        firstSideWins: mean(
          own.map(({ whenFirst, whenSecond }) => (whenFirst + 1 - whenSecond) / 2),
        ),
        agreement: {
          same: decided.filter(({ isSame }) => isSame).length,
          pairs: decided.length,
        },
      };
    },
  );
}
