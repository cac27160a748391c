import type { Estimate } from '@dialometer/core/statistic';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';

/** What a random sample says about a mean that lies between 0 and 1. */
export interface Measurement {
  readonly estimate: number;
  /** What the model contributes to the estimate. The rest is the sample's correction. */
  readonly predicted: number;
  /** The part of the dialogs that the sample speaks for. The rest could be anything. */
  readonly coverage: number;
  /** The estimate for that part, from its own sample alone. Intervals rest on it. */
  readonly direct: number;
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
  return { estimate: share, low: centre - reach, high: centre + reach };
}

export function intervalOf(measurement: Measurement, z = criticalValue()): Estimate {
  const { low, high } = directInterval(measurement, z);
  return { estimate: clamp(measurement.estimate, low, high), low, high };
}

/** `first` minus `second`, from separate samples, by Newcombe's (1998) method 10. */
export function differenceOf(first: Measurement, second: Measurement, z: number): Estimate {
  const [a, b] = [directInterval(first, z), directInterval(second, z)];
  const direct = a.estimate - b.estimate;
  const low = direct - Math.hypot(a.estimate - a.low, b.high - b.estimate);
  const high = direct + Math.hypot(a.high - a.estimate, b.estimate - b.low);
  const shown = intervalOf(first).estimate - intervalOf(second).estimate;
  return { estimate: clamp(shown, low, high), low, high };
}

function directInterval(measurement: Measurement, z: number): Estimate {
  const { direct, effectiveSize, coverage, least, most } = measurement;
  const { low, high } = wilson(direct, effectiveSize, z);
  return {
    estimate: clamp(direct, least, most),
    low: clamp(coverage * low, least, most),
    high: clamp(coverage * high + (1 - coverage), least, most),
  };
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
