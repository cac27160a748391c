import { sumOf } from '@dialometer/core/collections';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { sum } from '../arithmetic.ts';

export interface Stratum {
  readonly dialogs: number;
  /** Its randomly drawn dialogs that are rated. */
  readonly sampled: number;
}

/** The chance that a simple random sample fails a test of its split. */
const FALSE_ALARM = 0.01;
/** The part of the dialogs in strata without a label. Beyond it, too much rests on an assumption. */
const MOST_MISSED = 1 / 3;
/** A stratum with so many labels trusts its own rate and the common one equally. */
const LABELS_OF_TRUST = 10;

/**
 * The rate of a sample that could be a simple random one of all these strata together. Undefined
 * where its split among them says otherwise, and where no stratum is thin enough to need it.
 */
export function commonRateOf(strata: readonly Stratum[]): number | undefined {
  const size = sumOf(strata, ({ sampled }) => sampled);
  const total = sumOf(strata, ({ dialogs }) => dialogs);
  const hasThin = strata.some(({ sampled }) => sampled < LABELS_OF_TRUST);
  if (size === 0 || strata.length < 2 || !hasThin) return undefined;
  const rate = size / total;
  const pearson = sumOf(
    strata,
    ({ dialogs, sampled }) => (sampled - rate * dialogs) ** 2 / (rate * dialogs),
  );
  const isUneven = pearson > (1 - rate) * chiSquaredLimit(strata.length - 1);
  const missed = strata
    .filter(({ sampled }) => sampled === 0)
    .map(({ dialogs }) => dialogs / total);
  // Among many strata, Pearson's sum overlooks one that was left out on purpose.
  const skipsOne = missed.some((part) => (1 - part) ** size < FALSE_ALARM / strata.length);
  return isUneven || skipsOne || sum(missed) > MOST_MISSED ? undefined : rate;
}

/** By Wilson and Hilferty's cube root. */
function chiSquaredLimit(freedom: number): number {
  const variance = 2 / (9 * freedom);
  return freedom * normalQuantile(1 - FALSE_ALARM, 1 - variance, Math.sqrt(variance)) ** 3;
}

/**
 * How many dialogs each sampled one stands for. By its own rate, a lone label would speak for a
 * whole stratum, so thin strata lean on the common rate: weight smoothing (Elliott and Little 2000).
 */
export function expansionOf({ dialogs, sampled }: Stratum, rate: number | undefined): number {
  if (rate === undefined) return dialogs / sampled;
  return (dialogs + LABELS_OF_TRUST / rate) / (sampled + LABELS_OF_TRUST);
}

/** The part of the variance between strata that smoothed weights leave in the estimate. */
export function slackOf({ sampled }: Stratum, rate: number | undefined): number {
  return rate === undefined ? 0 : (LABELS_OF_TRUST / (sampled + LABELS_OF_TRUST)) ** 2;
}
