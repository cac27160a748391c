import { groupBy, sumOf } from '@dialometer/core/collections';
import { mean } from '../mean.ts';
import type { Observation } from './sample.ts';

/** How far predictions can be trusted, as the sample shows it. */
export interface Correction {
  /** The part of a prediction that carries over to the label: lambda in PPI++. */
  readonly slope: number;
  /** The variance that is left, over m(1 - m), the most that values with mean m can have. */
  readonly dispersion: number;
}

/** A belief about the correction, with the evidence that it is worth. */
export interface Prior extends Correction {
  /** In squared deviations of predictions. */
  readonly slopeEvidence: number;
  /** In sums of m(1 - m): a dialog adds at most a quarter. */
  readonly dispersionEvidence: number;
}

export const K = {
  s0: 0.9,
  se0: 2,
  de0: 0.5,
  se1: 2,
  de1: 4,
  opt: 1,
  tau: 0.1,
  lim: 1,
  max: 1.5,
  ...JSON.parse(process.env.K ?? '{}'),
};

/** A few observations stay close to the prior, and many decide alone. */
export function correctionOf(observations: readonly Observation[], prior: Prior): Correction {
  if (observations.length === 0) return prior;
  const { values, both, predictions, most } = sumsOfSquares(observations);
  const evidence = predictions + prior.slopeEvidence;
  const fitted = (both + prior.slope * prior.slopeEvidence) / evidence;
  const slope = Math.max(0, Math.min(K.max, fitted));
  // A slope fits the sample that chose it better than it fits the rest.
  const optimism = 1 + (K.opt * predictions) / evidence / observations.length;
  const left = optimism * (values - 2 * slope * both + slope ** 2 * predictions);
  const { dispersion, dispersionEvidence } = prior;
  return {
    slope,
    dispersion: (left + dispersion * dispersionEvidence) / (most + dispersionEvidence),
  };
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
  const sums = { values: 0, both: 0, predictions: 0, most: size * meanValue * (1 - meanValue) };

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
  return sums;
}
