import { sumOf } from '@dialometer/core/collections';
import {
  type Correction,
  kishSize,
  ownCorrection,
  pooledCorrection,
  weightedMean,
  withinStrata,
} from './correction.ts';
import { clamp, type Measurement } from './measurement.ts';
import { type Cell, type Observation, type Sample, sampleOf } from './sample.ts';

/** A corpus with its random sample. */
export interface Survey {
  readonly sample: Sample;
  /** From the whole sample. Parts with few observations of their own lean on it. */
  readonly pooled: Correction;
}

export function surveyOf(cells: readonly Cell[]): Survey {
  const sample = sampleOf(cells);
  return { sample, pooled: pooledCorrection([...sample.values()].flat()) };
}

/**
 * The mean of some cells: their mean prediction, corrected by the errors that the predictions make
 * on the sample. This is prediction-powered inference (Angelopoulos et al. 2023), known in surveys
 * as the regression estimator. Undefined where none of their dialogs is in the sample.
 */
export function measure(survey: Survey, cells: readonly Cell[]): Measurement | undefined {
  const { least, most, complete } = knownRange(cells);
  if (complete) {
    const exact = { estimate: least, predicted: least, sampleMean: least, least, most };
    return { ...exact, shift: 0, coverage: 1, effectiveSize: Infinity, dispersion: 0 };
  }
  const covered = cells.filter((cell) => survey.sample.has(cell));
  const observations = covered.flatMap((cell) => survey.sample.get(cell)!);
  if (observations.length === 0) return undefined;

  const { slope, dispersion } = ownCorrection(observations, survey.pooled);
  const sampleMean = weightedMean(observations, ({ value }) => value);
  const samplePrediction = weightedMean(observations, ({ predicted }) => predicted);
  const predicted = meanPrediction(cells);
  const variance = dispersion * withinStrata(observations) * unsampledPart(observations);
  return {
    estimate: clamp(sampleMean + slope * (predicted - samplePrediction), least, most),
    predicted,
    coverage: weightOf(covered) / weightOf(cells),
    sampleMean,
    shift: slope * (meanPrediction(covered) - samplePrediction),
    effectiveSize: kishSize(observations) / variance,
    dispersion,
    least,
    most,
  };
}

function meanPrediction(cells: readonly Cell[]): number {
  return sumOf(cells, ({ weight, predicted }) => weight * predicted) / weightOf(cells);
}

function weightOf(cells: readonly Cell[]): number {
  return sumOf(cells, ({ weight }) => weight);
}

/** The mean if all unrated dialogs were 0, and if all were 1. */
function knownRange(cells: readonly Cell[]) {
  const rated = cells.flatMap(({ units }) => units.filter(({ value }) => value !== undefined));
  const complete = rated.length === sumOf(cells, ({ dialogs }) => dialogs);
  const total = weightOf(cells);
  const least = clamp(sumOf(rated, ({ weight, value }) => weight * value!) / total, 0, 1);
  const unrated = complete ? 0 : 1 - sumOf(rated, ({ weight }) => weight) / total;
  return { least, most: clamp(least + unrated, least, 1), complete };
}

/** The finite population correction: dialogs that are in the sample add no doubt. */
function unsampledPart(observations: readonly Observation[]): number {
  const unsampled = sumOf(
    observations,
    ({ weight, stratum }) =>
      (weight ** 2 * (stratum.dialogs - stratum.sampled)) / (stratum.dialogs - 1 || 1),
  );
  return unsampled / sumOf(observations, ({ weight }) => weight ** 2);
}
