// Raters may favour the dialog that is shown first. That can be told from quality, and taken out,
// only where two systems were shown in both orders.

import { groupBy, sumOf } from '@dialometer/core/collections';
import {
  defined,
  type Estimate,
  type Statistic,
  undefinedBecause,
} from '@dialometer/core/statistic';
import { bradleyTerry, type Comparison } from './bradley-terry.ts';

/** With less of its rarer order, a match-up would rest on a few comparisons. */
const RARER_ORDER = { comparisons: 5, share: 0.1 };

export interface BalancedSides {
  /** Weighted so that both orders of two systems count equally, where there are both. */
  readonly comparisons: readonly Comparison[];
  /** How often the first side wins, with ties as halves. A half means no bias. */
  readonly firstSideWins: Statistic<Estimate>;
  /** The match-ups in which one system came first almost every time, beyond what chance gives. */
  readonly oneSided: number;
}

export function balanceSides(all: readonly Comparison[]): BalancedSides {
  const weightOf = (some: readonly Comparison[]) => sumOf(some, ({ weight }) => weight);
  const matchUps = groupBy(all, ({ first, second }) => JSON.stringify([first, second].sort()));
  const [balanced, others]: [Comparison[][], Comparison[][]] = [[], []];
  let oneSided = 0;
  for (const matchUp of matchUps.values()) {
    const orders = [...groupBy(matchUp, ({ first }) => first).values()];
    const total = weightOf(matchUp);
    const rarer = orders.length > 1 ? Math.min(...orders.map(weightOf)) : 0;
    if (rarer < Math.max(RARER_ORDER.comparisons, RARER_ORDER.share * total)) {
      others.push(matchUp);
      if (total / 2 - rarer > 1.5 * Math.sqrt(total)) oneSided++;
      continue;
    }
    for (const order of orders) {
      const factor = total / 2 / weightOf(order);
      balanced.push(order.map((one) => ({ ...one, weight: one.weight * factor })));
    }
  }
  const sides = balanced.flat().map((one) => ({ ...one, first: 'a', second: 'b' }));
  return {
    comparisons: [...balanced, ...others].flat(),
    firstSideWins:
      sides.length > 0
        ? defined(bradleyTerry(sides).chance('a', 'b'))
        : undefinedBecause('no two systems were shown often enough in both orders'),
    oneSided,
  };
}
