import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import { standardDeviation } from '../mean.ts';
import { wilson } from './intervals.ts';
import type { SampleMean } from './sample-mean.ts';

/** A stratum as a further draw finds it. */
export interface Stratum {
  readonly dialogs: number;
  readonly sampled: number;
  /** Those that no random draw has taken. */
  readonly undrawn: number;
}

/**
 * How many more dialogs to draw from these strata together, for an interval of this width. It is
 * more than there are where even all of them would not do. `addedVariance` is what each new dialog
 * has beyond those so far, for having fewer raters.
 */
export function furtherSample(
  strata: readonly Stratum[],
  width: number,
  soFar?: SampleMean,
  addedVariance = 0,
): number {
  const undrawn = sumOf(strata, (stratum) => stratum.undrawn);
  const effectiveSize = soFar ? Math.min(soFar.independentSize, soFar.clusteredSize) : 1;
  const dispersion = (soFar?.size ?? 1) / effectiveSize;
  // The mean is taken to lie one standard error nearer to a half, where intervals are widest.
  const likely = soFar ? wilson(soFar.mean, effectiveSize, 1) : { low: 0, high: 1 };
  const share = clamp(0.5, likely.low, likely.high);
  // However few its raters, a dialog varies no more than a plain zero or one.
  const added = clamp(
    addedVariance / (share * (1 - share)),
    -dispersion,
    Math.max(0, 1 - dispersion),
  );
  const sampled = sumOf(strata, (stratum) => stratum.sampled);
  const suffices = (further: number) => {
    const pooled = dispersion + (added * further) / (sampled + further || 1);
    const size = sizeAfter(strata, further / (undrawn || 1)) / pooled;
    const { low, high } = wilson(share, size);
    return high - low <= width;
  };
  let [tooFew, enough] = [0, undrawn + 1];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (suffices(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** The variance among one dialog's raters, pooled. It is 0 where no dialog has two. */
export function raterNoise(dialogs: readonly (readonly number[])[]): number {
  const shared = dialogs.filter(({ length }) => length > 1);
  const squares = sumOf(shared, (values) => (values.length - 1) * standardDeviation(values) ** 2);
  return squares / (sumOf(shared, ({ length }) => length - 1) || 1);
}

/** The effective size of the stratified sample, once this part of the undrawn dialogs is rated. */
function sizeAfter(strata: readonly Stratum[], part: number): number {
  const variance = sumOf(
    strata,
    ({ dialogs, sampled, undrawn }) => dialogs ** 2 / (sampled + part * undrawn),
  );
  return sumOf(strata, ({ dialogs }) => dialogs) ** 2 / variance;
}
