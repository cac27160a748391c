import type { Answer } from '@dialometer/core/questionnaire';
import { isGood, scaleOf } from '@dialometer/core/scale';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { levelShares, type RatingTable } from '../agreement/rating-table.ts';
import { clamp } from '../arithmetic.ts';
import { type Belief, massAt } from './belief.ts';

/** A dialog's value for a question. What the question does not define is left undefined. */
export interface Label {
  /** An option's value, where there are options. */
  readonly value: Answer;
  readonly expected: number | undefined;
  readonly standardError: number | undefined;
  readonly good: boolean | undefined;
  readonly pGood: number | undefined;
  /** The probability of each level, where there are options. */
  readonly distribution: readonly number[] | undefined;
  /** The probability of good or bad as labelled or, without `goodFrom`, of the option. */
  readonly certainty: number | undefined;
  /** Another option fits the ratings just as well. */
  readonly tied: boolean;
}

const ROUNDING = 1e-9;
const JUST_UNDER_HALF = 0.499;

/** Turns beliefs into labels whose value, expected rating, `good` and `pGood` all agree. */
export function labeller(table: RatingTable): (belief: Belief) => Label {
  const { question, levels } = table;
  const values = levels as readonly number[];
  const { threshold, lowerIsBetter } = scaleOf(question) ?? {};
  const isGoodLevel = values.map(
    (value) => threshold !== undefined && isGood(value, threshold, lowerIsBetter),
  );
  const popularity = levelShares(table);

  /** Ties go to the option nearest the expected rating, then to the more common, then the first. */
  function isLikelier(a: number, b: number, { distribution = [], expected = 0 }: Belief): boolean {
    const lead =
      roughly(distribution[a]! - distribution[b]!) ||
      (question.type === 'ordinal' &&
        roughly(Math.abs(values[b]! - expected) - Math.abs(values[a]! - expected))) ||
      popularity[a]! - popularity[b]!;
    return lead > 0;
  }

  function likeliest(belief: Belief, good: boolean | undefined) {
    const { distribution = [] } = belief;
    let best = -1;
    for (let level = 0; level < levels.length; level++) {
      if (good !== undefined && isGoodLevel[level] !== good) continue;
      if (best < 0 || isLikelier(level, best, belief)) best = level;
    }
    const tied = distribution.some(
      (share, level) => level !== best && !roughly(share - distribution[best]!),
    );
    return { level: best, tied, distribution };
  }

  const midpoint = (level: number) => (values[level - 1]! + values[level]!) / 2;

  /** Ties go to the better option, as a dialog that just reaches the threshold is good. */
  function nearest({ expected = 0, standardError }: Belief) {
    const reaches = (at: number) =>
      isGood(expected, midpoint(at), lowerIsBetter) !== !!lowerIsBetter;
    const level = values.findLastIndex((_, at) => at === 0 || reaches(at));
    const distribution = values.map((_, at) =>
      standardError ? massAt(values, at, expected, standardError) : Number(at === level),
    );
    const tied = values.some((_, at) => at > 0 && !roughly(expected - midpoint(at)));
    return { level, tied, distribution };
  }

  function optionFor(belief: Belief, good: boolean | undefined) {
    if (question.type === 'interval') return undefined;
    return belief.distribution ? likeliest(belief, good) : nearest(belief);
  }

  function chanceOfGood({ distribution, expected = 0, standardError }: Belief, good: boolean) {
    let chance = Number(good);
    if (distribution)
      chance = distribution.reduce((sum, p, at) => (isGoodLevel[at] ? sum + p : sum), 0);
    else if (standardError) {
      const above = normalCdf(expected, threshold!, standardError);
      chance = lowerIsBetter ? 1 - above : above;
    }
    // A lopsided distribution can have its mean on one side and most of its mass on the other.
    return good ? clamp(chance, 0.5, 1) : Math.min(JUST_UNDER_HALF, chance);
  }

  return (belief) => {
    const { expected, standardError } = belief;
    const good = threshold === undefined ? undefined : isGood(expected!, threshold, lowerIsBetter);
    const pGood = good === undefined ? undefined : chanceOfGood(belief, good);
    const option = optionFor(belief, good);
    return {
      value: option ? levels[option.level]! : expected!,
      expected,
      standardError,
      good,
      pGood,
      distribution: option?.distribution,
      certainty:
        pGood === undefined
          ? option && Math.min(1, option.distribution[option.level]!)
          : Math.max(pGood, 1 - pGood),
      tied: option?.tied ?? false,
    };
  };
}

function roughly(difference: number): number {
  return Math.abs(difference) < ROUNDING ? 0 : difference;
}
