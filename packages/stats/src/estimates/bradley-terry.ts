// The model of Bradley and Terry (1952): one system beats another with the logistic of the gap
// between their strengths. A tie is half a win for each.

import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Estimate } from '@dialometer/core/statistic';
import { dot } from '../arithmetic.ts';
import { conjugateGradient } from '../conjugate-gradient.ts';
import { connectedParts } from '../connected-parts.ts';
import { varianceEstimator } from './clusters.ts';
import { criticalValue, effectiveSize, wilson } from './intervals.ts';
import { SMALLEST_CROWD } from './rater-effects.ts';
import { VARIANCE_PRIOR } from './sample-mean.ts';

/** One rater's choice between the dialogs of two different systems. */
export interface Comparison {
  readonly first: string;
  readonly second: string;
  /** 1 if the first won, 0 if it lost, and a half for a tie. */
  readonly outcome: number;
  readonly weight: number;
  /** Comparisons that share a task or a rater are alike. Undefined where no other shares it. */
  readonly task: number | undefined;
  readonly rater: number | undefined;
}

/** Each takes a critical value, and is only for systems of one group. */
export interface BradleyTerry {
  /** Systems that comparisons link. Nothing is known about those of different groups. */
  readonly groups: readonly (readonly string[])[];
  /** In log-odds. Those of a group add up to 0. */
  strength(system: string, z?: number): Estimate;
  /** The mean chance of beating each other system of its group, however often they met. */
  winRate(system: string, z?: number): Estimate;
  chance(system: string, opponent: string, z?: number): Estimate;
}

/** Two systems that met start with this much of a tie, so that an unbeaten one has a finite strength. */
const PRIOR_TIE = 0.25;
const NEWTON = { mostSteps: 100, longestStep: 1, tolerance: 1e-9 };

const logistic = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));
const logit = (share: number) => Math.log(share / (1 - share));

/** All the comparisons of two systems, given by their indices. */
interface Match {
  readonly first: number;
  readonly second: number;
  readonly wins: number;
  readonly games: number;
}

export function bradleyTerry(comparisons: readonly Comparison[]): BradleyTerry {
  const systems = [...new Set(comparisons.flatMap(({ first, second }) => [first, second]))];
  const indices = new Map(systems.map((system, index) => [system, index]));
  const games = comparisons.map((game) => ({
    ...game,
    first: indices.get(game.first)!,
    second: indices.get(game.second)!,
  }));
  const matches = Array.from(
    groupBy(
      games,
      ({ first, second }) => Math.min(first, second) * systems.length + Math.max(first, second),
    ).values(),
    (own): Match => {
      const { first, second } = own[0]!;
      const wins = sumOf(
        own,
        (game) => game.weight * (game.first === first ? game.outcome : 1 - game.outcome),
      );
      return {
        first,
        second,
        wins: wins + PRIOR_TIE / 2,
        games: sumOf(own, ({ weight }) => weight) + PRIOR_TIE,
      };
    },
  );
  const { strengths, solve } = fit(matches, systems.length);
  const chanceOf = (first: number, second: number) =>
    logistic(strengths[first]! - strengths[second]!);
  const partOf = connectedParts(matches.map(({ first, second }) => [first, second]));
  const groups = groupBy(systems.keys(), partOf);

  // As for scores, a few raters are a panel whose average is wanted, and no sample of a crowd.
  const byRater = groupBy(games, ({ rater }) => rater);
  const isCrowd = byRater.size >= SMALLEST_CROWD;
  const varianceOf = varianceEstimator(
    games.map(({ task, rater }) => ({ task, user: isCrowd ? rater : undefined })),
  );

  /** Wilson's interval for a share that has this gradient in the strengths, by the sandwich variance. */
  function intervalOf(share: number, gradient: Float64Array, z = criticalValue()): Estimate {
    const direction = solve(gradient);
    const loads = games.map(
      ({ first, second, weight }) => weight * (direction[first]! - direction[second]!),
    );
    const total = sumOf(loads, Math.abs);
    let [plain, ofTies] = [0, 0];
    const shares = Float64Array.from(loads, (load) => Math.abs(load) / total);
    const errors = Float64Array.from(games, ({ first, second, outcome }, at) => {
      const [load, chance] = [loads[at]!, chanceOf(first, second)];
      plain += load ** 2 * chance * (1 - chance);
      ofTies += load ** 2 * outcome * (1 - outcome);
      return load * (outcome - chance);
    });
    const { independent, excess, pairShare, degreesOfFreedom } = varianceOf({ errors, shares });
    // Ties lower the variance. Apart from that, a run of wins is no proof that it is small.
    const variance = Math.max(independent, plain - ofTies) + Math.max(0, excess);
    const size = (share * (1 - share)) / plain;
    const alike = pairShare / sumOf(shares, (share) => share ** 2);
    const { evidence, correlation } = VARIANCE_PRIOR;
    const designEffect =
      (variance * size ** 2 + evidence * (1 + correlation * alike)) /
      (plain * size ** 2 + evidence);
    return wilson(share, effectiveSize(size / designEffect, degreesOfFreedom, z), z);
  }

  /** The system, and the others that it is measured against. */
  function against(system: string) {
    const own = indices.get(system)!;
    return { own, others: groups.get(partOf(own))!.filter((other) => other !== own) };
  }

  function meanChance(own: number, others: readonly number[], z?: number): Estimate {
    const gradient = new Float64Array(systems.length);
    for (const other of others) {
      const slope = (chanceOf(own, other) * chanceOf(other, own)) / others.length;
      gradient[own]! += slope;
      gradient[other]! -= slope;
    }
    return intervalOf(sumOf(others, (other) => chanceOf(own, other)) / others.length, gradient, z);
  }

  return {
    groups: Array.from(groups.values(), (group) => group.map((index) => systems[index]!)),
    chance: (system, opponent, z) => meanChance(indices.get(system)!, [indices.get(opponent)!], z),
    winRate(system, z) {
      const { own, others } = against(system);
      return meanChance(own, others, z);
    },
    strength(system, z) {
      const { own, others } = against(system);
      // The chance of beating an opponent who has the others' mean strength.
      const contrast = new Float64Array(systems.length);
      contrast[own] = 1;
      for (const other of others) contrast[other] = -1 / others.length;
      const share = logistic(dot(contrast, strengths));
      const { low, high } = intervalOf(
        share,
        contrast.map((value) => value * share * (1 - share)),
        z,
      );
      const centred = (chance: number) => (logit(chance) * others.length) / (others.length + 1);
      return { estimate: centred(share), low: centred(low), high: centred(high) };
    },
  };
}

/** By Newton's method. `solve` applies the inverse of the information matrix to a contrast. */
function fit(matches: readonly Match[], systems: number) {
  const strengths = new Float64Array(systems);
  /** Adds an amount for each match to its first system, and takes it from its second. */
  function spread(amountOf: (match: Match, at: number) => number, sign = -1): Float64Array {
    const sums = new Float64Array(systems);
    for (const [at, match] of matches.entries()) {
      const amount = amountOf(match, at);
      sums[match.first]! += amount;
      sums[match.second]! += sign * amount;
    }
    return sums;
  }
  for (let steps = 1; ; steps++) {
    const chances = matches.map(({ first, second }) =>
      logistic(strengths[first]! - strengths[second]!),
    );
    const information = matches.map(({ games }, at) => games * chances[at]! * (1 - chances[at]!));
    const solve = conjugateGradient(
      spread((_, at) => information[at]!, 1),
      (vector) =>
        spread(({ first, second }, at) => information[at]! * (vector[first]! - vector[second]!)),
    );
    const score = spread(({ wins, games }, at) => wins - games * chances[at]!);
    if (dot(score, score) < NEWTON.tolerance || steps > NEWTON.mostSteps)
      return { strengths, solve };
    const step = solve(score);
    const length = Math.max(NEWTON.longestStep, ...step.map(Math.abs));
    for (const [index, change] of step.entries()) strengths[index]! += change / length;
  }
}
