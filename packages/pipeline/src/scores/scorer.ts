import { groupBy, sumOf } from '@dialometer/core/collections';
import { isGood, type Scale } from '@dialometer/core/scale';
import type { Estimate } from '@dialometer/core/statistic';
import { clamp } from '@dialometer/stats/arithmetic';
import { intervalOf } from '@dialometer/stats/estimates/intervals';
import {
  type Domain,
  domainOf,
  meanEstimator,
  type Outcome,
  type SampleMean,
} from '@dialometer/stats/estimates/sample-mean';
import { criticalValueFor } from './looks.ts';
import { isRated, type ScoredDialog } from './population.ts';
import { byName, isDrawn } from './randomness.ts';
import { isRatedSample } from './strata.ts';
import { type Basis, type Figure, type Figures, NO_FIGURE, type Score } from './system-scores.ts';

/** A score, with the sample means that comparisons and plans need. Only an interval has one. */
export interface Scored {
  readonly score: Score;
  readonly means: Record<keyof Figures, SampleMean | undefined>;
  /** Above 1.96 where the figures allow for repeated looks. */
  readonly criticalValue: number;
}

/**
 * Scores any set of dialogs that is made of whole `groups`: a system, a slice, or the corpus.
 * Raters are compared within the groups, so each must have dialogs of one system only. With `only`,
 * the other measure has no figures.
 */
export function scorerOf(
  groups: readonly (readonly ScoredDialog[])[],
  scale: Scale | undefined,
  only?: keyof Figures,
): (dialogs: readonly ScoredDialog[]) => Scored {
  const measure = (key: keyof Figures) =>
    scale && (only ?? key) === key ? figureOf(key, scale, groups) : undefined;
  const goodShareOf = scale?.threshold === undefined ? undefined : measure('goodShare');
  const meanRatingOf = measure('meanRating');
  return (dialogs) => {
    const counts = countsOf(dialogs);
    const criticalValue = criticalValueFor(dialogs);
    const reached = domainOf(
      counts.unreached > 0 ? dialogs.filter(({ reach }) => reach === 'sampled') : dialogs,
    );
    const unreached =
      counts.unreached > 0 ? dialogs.filter(({ reach }) => reach !== 'sampled') : [];
    const goodShare = goodShareOf?.(reached, unreached, criticalValue) ?? NOTHING;
    const meanRating = meanRatingOf?.(reached, unreached, criticalValue) ?? NOTHING;
    const score = {
      ...counts,
      basis: (meanRatingOf ? meanRating : goodShare).basis,
      goodShare: goodShare.figure,
      meanRating: meanRating.figure,
      humanOnly: { goodShare: goodShare.humanOnly, meanRating: meanRating.humanOnly },
      unreachedGuess: { goodShare: goodShare.guess, meanRating: meanRating.guess },
    };
    return {
      score,
      means: { goodShare: goodShare.mean, meanRating: meanRating.mean },
      criticalValue,
    };
  };
}

export function bySystem<Dialog extends ScoredDialog>(dialogs: readonly Dialog[]) {
  return groupBy(dialogs, ({ system }) => system);
}

/** By key, with null last. */
export function inOrder<Key extends string | null, Value>(groups: ReadonlyMap<Key, Value>) {
  return [...groups].sort(([a], [b]) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : byName(a, b),
  );
}

export function countsOf(dialogs: readonly ScoredDialog[]) {
  const counts = { dialogs: dialogs.length, rated: 0, sampled: 0, waiting: 0, unreached: 0 };
  for (const dialog of dialogs) {
    if (isRated(dialog)) counts.rated++;
    if (isDrawn(dialog)) counts[isRated(dialog) ? 'sampled' : 'waiting']++;
    if (dialog.reach !== 'sampled') counts.unreached++;
  }
  return counts;
}

type Range = Pick<Scale, 'min' | 'max'>;

/** From the unit interval back to the range. */
export function stretched({ estimate, low, high }: Estimate, { min, max }: Range): Estimate {
  const at = (value: number) => min + (max - min) * value;
  return { estimate: at(estimate), low: at(low), high: at(high) };
}

interface Found {
  readonly basis: Basis;
  readonly figure: Figure;
  readonly humanOnly: Figure;
  /** The mean prediction of the unreached dialogs. */
  readonly guess: number | null;
  readonly mean?: SampleMean;
}

const NOTHING: Found = { basis: 'none', figure: NO_FIGURE, humanOnly: NO_FIGURE, guess: null };

type Groups = readonly (readonly ScoredDialog[])[];

const rangeOf = (key: keyof Figures, scale: Scale) =>
  key === 'goodShare' ? { min: 0, max: 1 } : scale;

const PREDICTIONS = {
  goodShare: ({ pGood }: ScoredDialog) => pGood,
  meanRating: ({ predictedRating }: ScoredDialog) => predictedRating,
};

/** The mean prediction, uncorrected. */
function guessFor(key: keyof Figures, scale: Scale, groups: Groups): number | null {
  const [predictionOf, { min, max }] = [PREDICTIONS[key], rangeOf(key, scale)];
  let [sum, weight] = [0, 0];
  for (const group of groups) {
    for (const dialog of group) {
      const prediction = predictionOf(dialog);
      if (prediction === undefined) continue;
      sum += dialog.weight * prediction;
      weight += dialog.weight;
    }
  }
  return weight > 0 ? clamp(sum / weight, min, max) : null;
}

export function outcomeOf(key: keyof Figures, scale: Scale, groups: Groups): Outcome<ScoredDialog> {
  const [predictionOf, { min, max }] = [PREDICTIONS[key], rangeOf(key, scale)];
  const rescaled = (value: number) => (value - min) / (max - min);
  const { threshold = 0, lowerIsBetter } = scale;
  // Any constant keeps the estimate unbiased for dialogs that are newer than the model.
  const fallback = guessFor(key, scale, groups);
  return {
    ofRating:
      key === 'goodShare' ? (rating) => Number(isGood(rating, threshold, lowerIsBetter)) : rescaled,
    predictionOf:
      fallback === null ? undefined : (dialog) => rescaled(predictionOf(dialog) ?? fallback),
  };
}

function figureOf(
  key: keyof Figures,
  scale: Scale,
  groups: Groups,
): (
  reached: Domain<ScoredDialog>,
  unreached: readonly ScoredDialog[],
  criticalValue: number,
) => Found {
  const range = rangeOf(key, scale);
  const estimate = meanEstimator(groups, outcomeOf(key, scale, groups));
  return (domain, unreached, z) => {
    const reached = domain.dialogs;
    const means = reached.some(isRatedSample) ? estimate(domain) : undefined;
    if (!means) {
      const figure = { ...NO_FIGURE, estimate: guessFor(key, scale, [reached, unreached]) };
      return { ...NOTHING, basis: figure.estimate === null ? 'none' : 'model', figure };
    }
    const figure = stretched(intervalOf(means.mean, z), range);
    const humanOnly = stretched(intervalOf(means.humanOnly, z), range);
    const guess = guessFor(key, scale, [unreached]);
    if (unreached.every(({ reach }) => reach === 'later')) {
      return { basis: 'sample', figure, humanOnly, guess, mean: means.mean };
    }
    const weightOf = (part: readonly ScoredDialog[]) => sumOf(part, ({ weight }) => weight);
    const gap = guess === null ? 0 : guess - figure.estimate;
    return {
      basis: 'partial',
      figure: {
        ...NO_FIGURE,
        estimate:
          figure.estimate + (gap * weightOf(unreached)) / (weightOf(reached) + weightOf(unreached)),
      },
      humanOnly: { ...NO_FIGURE, estimate: humanOnly.estimate },
      guess,
    };
  };
}
