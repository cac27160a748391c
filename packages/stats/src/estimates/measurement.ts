import type { Estimate } from '@dialometer/core/statistic';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { clamp } from '../arithmetic.ts';

/** What a random sample says about a mean that lies between 0 and 1. */
export interface Measurement {
  readonly estimate: number;
  /** What the model says, uncorrected. */
  readonly predicted: number;
  /** The part of the dialogs that the sample speaks for. The rest could be anything. */
  readonly coverage: number;
  /** The weighted mean of the sample's labels. */
  readonly sampleMean: number;
  /** How much better than the sample the predictions show that part to be. */
  readonly shift: number;
  /** A plain sample of so many zeros and ones would be as precise. */
  readonly effectiveSize: number;
  /** The variance of one dialog after the model has had its say, over the most that it can be. */
  readonly dispersion: number;
  /** What the human labels leave possible, whatever the other dialogs are like. */
  readonly least: number;
  readonly most: number;
}

export const CONFIDENCE = 0.95;

/** With several comparisons, all their intervals hold together (Šidák). */
export function criticalValue(comparisons = 1): number {
  return normalQuantile((1 + CONFIDENCE ** (1 / comparisons)) / 2, 0, 1);
}

/** Wilson's score interval, which keeps its width when a small sample is all of one kind. */
export function wilson(share: number, size: number, z = criticalValue()): Estimate {
  const pull = z ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  const [low, high] = [clamp(centre - reach, 0, share), clamp(centre + reach, share, 1)];
  return { estimate: share, low, high };
}

export function intervalOf(measurement: Measurement): Estimate {
  const { low, high } = boundsOf(measurement, criticalValue());
  return { estimate: clamp(measurement.estimate, low, high), low, high };
}

const ANGLES = Array.from({ length: 33 }, (_, step) => (step / 32) * (Math.PI / 2));

/**
 * `first` minus `second`, from separate samples. This score interval, akin to Mee's (1984), holds
 * every difference of two means whose squared distances from their samples add up to z² at most.
 */
export function differenceOf(first: Measurement, second: Measurement, z: number): Estimate {
  const splits = ANGLES.map((angle) => ({
    a: boundsOf(first, z * Math.cos(angle)),
    b: boundsOf(second, z * Math.sin(angle)),
  }));
  const low = Math.min(...splits.map(({ a, b }) => a.low - b.high));
  const high = Math.max(...splits.map(({ a, b }) => a.high - b.low));
  const shown = intervalOf(first).estimate - intervalOf(second).estimate;
  return { estimate: clamp(shown, low, high), low, high };
}

function boundsOf(measurement: Measurement, z: number) {
  const { sampleMean, shift, effectiveSize, coverage, least, most } = measurement;
  const { low, high } = wilson(sampleMean, effectiveSize, z);
  return {
    low: clamp(coverage * shiftedLow(low, shift), least, most),
    high: clamp(1 - coverage * shiftedLow(1 - high, -shift), least, most),
  };
}

/**
 * Near 0 and 1, predictions vary more than labels do. So a lower bound can at most double, and go
 * at most half way to 1: a sample without a good dialog never proves that there is one.
 */
function shiftedLow(low: number, shift: number): number {
  return clamp(low + shift, 0, Math.min(2 * low, (1 + low) / 2));
}
