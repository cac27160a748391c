import { groupBy, sumOf } from '@dialometer/core/collections';
import { isGood, type Scale } from '@dialometer/core/scale';
import type { Estimate } from '@dialometer/core/statistic';
import { clamp } from '@dialometer/stats/arithmetic';
import { intervalOf } from '@dialometer/stats/estimates/intervals';
import { meanEstimator, type SampleMean } from '@dialometer/stats/estimates/sample-mean';
import { isRated, type ScoredDialog } from './population.ts';
import { isDrawn } from './randomness.ts';
import { isRatedSample } from './strata.ts';
import { type Basis, type Figure, type Figures, NO_FIGURE, type Score } from './system-scores.ts';

/** A score, with the sample means that comparisons and plans need. Only an interval has one. */
export interface Scored {
  readonly score: Score;
  readonly means: Record<keyof Figures, SampleMean | undefined>;
}

/**
 * Scores any set of dialogs that is made of whole `groups`: a system, a slice, or the corpus.
 * Raters are compared within the groups, so each must have dialogs of one system only.
 */
export function scorerOf(
  groups: readonly (readonly ScoredDialog[])[],
  scale: Scale | undefined,
): (dialogs: readonly ScoredDialog[]) => Scored {
  const { threshold, lowerIsBetter } = scale ?? {};
  const goodShareOf =
    threshold === undefined
      ? undefined
      : figureOf(
          groups,
          { min: 0, max: 1 },
          ({ pGood }) => pGood,
          (rating) => Number(isGood(rating, threshold, lowerIsBetter)),
        );
  const meanRatingOf =
    scale && figureOf(groups, scale, ({ predictedRating }) => predictedRating, Number);

  return (dialogs) => {
    const counts = countsOf(dialogs);
    const goodShare = goodShareOf?.(dialogs) ?? NOTHING;
    const meanRating = meanRatingOf?.(dialogs) ?? NOTHING;
    const score = {
      ...counts,
      basis: meanRating.basis,
      goodShare: goodShare.figure,
      meanRating: meanRating.figure,
      humanOnly: { goodShare: goodShare.humanOnly, meanRating: meanRating.humanOnly },
      unreachedGuess: { goodShare: goodShare.guess, meanRating: meanRating.guess },
    };
    return { score, means: { goodShare: goodShare.mean, meanRating: meanRating.mean } };
  };
}

export function bySystem(dialogs: readonly ScoredDialog[]): Map<string, ScoredDialog[]> {
  return groupBy(dialogs, ({ system }) => system);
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

function figureOf(
  groups: readonly (readonly ScoredDialog[])[],
  range: Range,
  predictionOf: (dialog: ScoredDialog) => number | undefined,
  ofRating: (rating: number) => number,
): (dialogs: readonly ScoredDialog[]) => Found {
  const { min, max } = range;
  const rescaled = (value: number) => (value - min) / (max - min);
  const guessFor = (...parts: (readonly ScoredDialog[])[]) => {
    let [sum, weight] = [0, 0];
    for (const part of parts) {
      for (const dialog of part) {
        const prediction = predictionOf(dialog);
        if (prediction === undefined) continue;
        sum += dialog.weight * prediction;
        weight += dialog.weight;
      }
    }
    return weight > 0 ? clamp(sum / weight, min, max) : null;
  };
  // Any constant keeps the estimate unbiased for dialogs that are newer than the model.
  const fallback = guessFor(...groups);
  const estimate = meanEstimator(groups, {
    ofRating: (rating) => rescaled(ofRating(rating)),
    predictionOf:
      fallback === null ? undefined : (dialog) => rescaled(predictionOf(dialog) ?? fallback),
  });

  return (dialogs) => {
    const reached = dialogs.filter(({ reach }) => reach === 'sampled');
    const unreached = dialogs.filter(({ reach }) => reach !== 'sampled');
    const means = reached.some(isRatedSample) ? estimate(reached) : undefined;
    if (!means) {
      const figure = { ...NO_FIGURE, estimate: guessFor(dialogs) };
      return { ...NOTHING, basis: figure.estimate === null ? 'none' : 'model', figure };
    }
    const figure = stretched(intervalOf(means.mean), range);
    const humanOnly = stretched(intervalOf(means.humanOnly), range);
    const guess = guessFor(unreached);
    if (unreached.every(({ reach }) => reach === 'later')) {
      return { basis: 'sample', figure, humanOnly, guess, mean: means.mean };
    }
    const weightOf = (part: readonly ScoredDialog[]) => sumOf(part, ({ weight }) => weight);
    const gap = guess === null ? 0 : guess - figure.estimate;
    return {
      basis: 'partial',
      figure: {
        ...NO_FIGURE,
        estimate: figure.estimate + (gap * weightOf(unreached)) / weightOf(dialogs),
      },
      humanOnly: { ...NO_FIGURE, estimate: humanOnly.estimate },
      guess,
    };
  };
}
