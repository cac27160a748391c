import { groupBy, sumOf } from '@dialometer/core/collections';
import { mean } from '../mean.ts';
import { clamp } from './measurement.ts';
import type { Observation } from './sample.ts';

/** How far predictions can be trusted, as the sample shows it. */
export interface Correction {
  /** The part of a prediction that carries over to the label: lambda in PPI++. */
  readonly slope: number;
  /** The variance that is left, over m(1 - m), the most that values with mean m can have. */
  readonly dispersion: number;
}

/** A belief about the correction, with the evidence that it is worth. */
interface Prior extends Correction {
  /** In squared deviations of predictions. */
  readonly slopeEvidence: number;
  /** In sums of m(1 - m): a dialog adds at most a quarter. */
  readonly dispersionEvidence: number;
}

/** Before any data: a model is taken at a discount, and is not trusted to remove any variance. */
const FIRST_BELIEF: Prior = {
  slope: 0.7,
  slopeEvidence: 2,
  dispersion: 1,
  dispersionEvidence: 0.75,
};

/** From all observations together. */
export function pooledCorrection(observations: readonly Observation[]): Correction {
  return observations.length > 0 ? fitted(observations, FIRST_BELIEF) : FIRST_BELIEF;
}

/** A part with a few dozen observations leans on the pooled correction, and one with many does not. */
export function ownCorrection(
  observations: readonly Observation[],
  pooled: Correction,
): Correction {
  return fitted(observations, { ...pooled, slopeEvidence: 5, dispersionEvidence: 4 });
}

function fitted(observations: readonly Observation[], prior: Prior): Correction {
  const { values, both, predictions, within } = sumsOfSquares(observations);
  const evidence = predictions + prior.slopeEvidence;
  const slope = clamp((both + prior.slope * prior.slopeEvidence) / evidence, 0, 1);
  // A slope fits the sample that chose it better than it fits the rest.
  const optimism = 1 + predictions / evidence / observations.length;
  const left = optimism * (values - 2 * slope * both + slope ** 2 * predictions);
  const { dispersion, dispersionEvidence: weight } = prior;
  return { slope, dispersion: Math.min(1, (left + dispersion * weight) / (within + weight)) };
}

/** The part of the variance that lies within strata. It is 1 where there is only one. */
export function withinStrata(observations: readonly Observation[]): number {
  const { within, total } = sumsOfSquares(observations);
  // As if two more dialogs had shown no difference between strata.
  return (within + 0.5) / (total + 0.5);
}

export function weightedMean(
  observations: readonly Observation[],
  amountOf: (observation: Observation) => number,
): number {
  const total = sumOf(observations, ({ weight }) => weight);
  return sumOf(observations, (each) => each.weight * amountOf(each)) / total;
}

/** Kish's effective size: so many equal weights would be as precise. */
export function kishSize(observations: readonly Observation[]): number {
  const total = sumOf(observations, ({ weight }) => weight);
  return total ** 2 / sumOf(observations, ({ weight }) => weight ** 2);
}

/**
 * The linearised design variance of a weighted mean, scaled so that a simple random sample gives
 * its ordinary sums of squares. Differences between strata do not count where whole strata are in.
 */
function sumsOfSquares(observations: readonly Observation[]) {
  const size = kishSize(observations);
  const scale = size / sumOf(observations, ({ weight }) => weight);
  const meanValue = weightedMean(observations, ({ value }) => value);
  const meanPredicted = weightedMean(observations, ({ predicted }) => predicted);
  const sums = { values: 0, both: 0, predictions: 0 };

  for (const [{ sampled }, members] of groupBy(observations, ({ stratum }) => stratum)) {
    const ys = members.map(({ weight, value }) => scale * weight * (value - meanValue));
    const xs = members.map(({ weight, predicted }) => scale * weight * (predicted - meanPredicted));
    const whole = sampled > 1 && members.length === sampled;
    const [y0, x0] = whole ? [mean(ys), mean(xs)] : [0, 0];
    const freedom = whole ? (sampled / (sampled - 1)) * (1 - 1 / size) : 1;
    for (const [index, y] of ys.entries()) {
      sums.values += freedom * (y - y0) ** 2;
      sums.both += freedom * (y - y0) * (xs[index]! - x0);
      sums.predictions += freedom * (xs[index]! - x0) ** 2;
    }
  }
  // m(1 - m) is the variance plus the mean of y(1 - y), which is 0 for zeros and ones.
  const slack = size * weightedMean(observations, ({ value }) => value * (1 - value));
  return { ...sums, within: sums.values + slack, total: size * meanValue * (1 - meanValue) };
}
