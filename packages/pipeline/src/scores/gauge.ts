import { sumOf } from '@dialometer/core/collections';
import { isGood, type Scale } from '@dialometer/core/scale';
import { clamp } from '@dialometer/stats/arithmetic';
import type { Measurement } from '@dialometer/stats/estimates/measurement';
import type { Cell } from '@dialometer/stats/estimates/sample';
import { measure, surveyOf } from '@dialometer/stats/estimates/survey';
import type { DialogGroup, KnownDialog } from '@dialometer/store/scores/dialog-groups';
import type { StratifiedGroup } from './strata.ts';

/** A set of dialogs that gets a score: a system, a slice, or the whole corpus. */
export type CorpusPart = readonly StratifiedGroup[];

/** Something to average over dialogs, between `min` and `max`. */
export interface Quantity {
  readonly min: number;
  readonly max: number;
  ofRating(rating: number): number;
  predictionOf(dialog: KnownDialog): number | null;
  predictionSumOf(group: DialogGroup): number;
}

export function goodShareOn(threshold: number): Quantity {
  return {
    min: 0,
    max: 1,
    ofRating: (rating) => Number(isGood(rating, threshold)),
    predictionOf: ([, pGood]) => pGood,
    predictionSumOf: ({ pGoodSum }) => pGoodSum,
  };
}

export function meanRatingOn({ min, max }: Scale): Quantity {
  return {
    min,
    max,
    ofRating: (rating) => rating,
    predictionOf: ([, , predictedRating]) => predictedRating,
    predictionSumOf: ({ ratingSum }) => ratingSum,
  };
}

/** Measures one quantity in any part of a corpus, from 0 at its `min` to 1 at its `max`. */
export type Gauge = (part: CorpusPart) => Measurement | undefined;

export function gaugeOf(corpus: CorpusPart, quantity: Quantity): Gauge {
  // Any constant keeps the estimate unbiased for dialogs that are newer than the model.
  const fallback = modelsGuess(corpus, quantity) ?? quantity.min;
  const cells = new Map(corpus.map((group) => [group, cellOf(group, quantity, fallback)]));
  const survey = surveyOf([...cells.values()]);
  return (part) =>
    measure(
      survey,
      part.map((group) => cells.get(group) as Cell),
    );
}

export function withoutModel(quantity: Quantity): Quantity {
  return {
    ...quantity,
    predictionOf: () => null,
    predictionSumOf: ({ predictedWeight }) => predictedWeight * quantity.min,
  };
}

/** The mean prediction, uncorrected. */
export function modelsGuess(
  part: CorpusPart,
  { predictionSumOf, min, max }: Quantity,
): number | null {
  const weight = sumOf(part, ({ predictedWeight }) => predictedWeight);
  return weight > 0 ? clamp(sumOf(part, predictionSumOf) / weight, min, max) : null;
}

function cellOf(group: StratifiedGroup, quantity: Quantity, fallback: number): Cell {
  const { stratum, commonRate, dialogs, weight, predictedWeight, known } = group;
  const rescaled = (value: number) => (value - quantity.min) / (quantity.max - quantity.min);
  const sum = quantity.predictionSumOf(group) + fallback * (weight - predictedWeight);
  const units = known.map((dialog) => {
    const [weight, , , rating, drawn, pickedBefore] = dialog;
    const predicted = rescaled(quantity.predictionOf(dialog) ?? fallback);
    const value = rating === null ? undefined : rescaled(quantity.ofRating(rating));
    return { weight, predicted, value, drawn, pickedBefore };
  });
  return { stratum, commonRate, dialogs, weight, predicted: rescaled(sum / weight), units };
}
