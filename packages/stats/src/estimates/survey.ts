import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import { type Correction, leftByStrata, ownCorrection, pooledCorrection } from './correction.ts';
import type { Measurement } from './measurement.ts';
import { type Cell, type CellSample, type Sample, sampleOf } from './sample.ts';
import { addDialog, emptyTally, kishSize, type Tally, totalOf } from './tally.ts';

/** A corpus with its random sample. */
export interface Survey {
  readonly sample: Sample;
  /** Every human label in each cell, drawn or not. */
  readonly rated: ReadonlyMap<Cell, Tally>;
  readonly pooled: Correction;
}

export function surveyOf(cells: readonly Cell[]): Survey {
  const sample = sampleOf(cells);
  const rated = new Map(cells.map((cell) => [cell, ratedIn(cell)]));
  return {
    sample,
    rated,
    pooled: pooledCorrection(sampleIn(sample, cells)),
  };
}

function sampleIn(sample: Sample, cells: readonly Cell[]): CellSample[] {
  return cells.flatMap((cell) => sample.get(cell) ?? []).filter(({ count }) => count > 0);
}

function ratedIn({ units }: Cell): Tally {
  const tally = emptyTally();
  for (const { weight, predicted, value } of units) {
    if (value !== undefined) addDialog(tally, weight, predicted, value);
  }
  return tally;
}

/**
 * The mean of some cells: their mean prediction, corrected by the errors that the predictions make
 * on the sample. This is prediction-powered inference (Angelopoulos et al. 2023), known in surveys
 * as the regression estimator. Undefined where none of their dialogs is in the sample.
 */
export function measure(survey: Survey, cells: readonly Cell[]): Measurement | undefined {
  const { least, most } = possibleRange(survey, cells);
  if (least === most) {
    const exact = { estimate: least, predicted: least, sampleMean: least, least, most };
    return { ...exact, shift: 0, coverage: 1, effectiveSize: Infinity, dispersion: 0 };
  }
  const covered = cells.filter((cell) => survey.sample.has(cell));
  const sample = sampleIn(survey.sample, covered);
  if (sample.length === 0) return undefined;

  const total = totalOf(sample);
  const { slope, dispersion } = ownCorrection(sample, survey.pooled);
  const [sampleMean, samplePrediction] = [clamp(total.wy / total.w, 0, 1), total.wx / total.w];
  const predicted = meanPrediction(cells);
  const variance = dispersion * leftByStrata(sample) * unsampledPart(sample);
  return {
    estimate: clamp(sampleMean + slope * (predicted - samplePrediction), least, most),
    predicted,
    coverage: weightOf(covered) / weightOf(cells),
    sampleMean,
    shift: slope * (meanPrediction(covered) - samplePrediction),
    effectiveSize: kishSize(total) / variance,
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
function possibleRange({ rated }: Survey, cells: readonly Cell[]) {
  const { count, w, wy } = totalOf(cells.map((cell) => rated.get(cell)!));
  const least = clamp(wy / weightOf(cells), 0, 1);
  const isComplete = count === sumOf(cells, ({ dialogs }) => dialogs);
  return { least, most: isComplete ? least : clamp(1 - (w - wy) / weightOf(cells), least, 1) };
}

/** The finite population correction: dialogs that are in the sample add no doubt. */
function unsampledPart(sample: readonly CellSample[]): number {
  const unsampled = sumOf(
    sample,
    ({ ww, stratum: { dialogs, sampled } }) => (ww * (dialogs - sampled)) / (dialogs - 1 || 1),
  );
  return unsampled / sumOf(sample, ({ ww }) => ww);
}
