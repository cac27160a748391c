import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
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
 * more than there are where even all of them would not do.
 */
export function furtherSample(
  strata: readonly Stratum[],
  width: number,
  soFar?: SampleMean,
): number {
  const undrawn = sumOf(strata, (stratum) => stratum.undrawn);
  const effectiveSize = soFar ? Math.min(soFar.independentSize, soFar.clusteredSize) : 1;
  const efficiency = effectiveSize / (soFar?.size ?? 1);
  // The mean is taken to lie one standard error nearer to a half, where intervals are widest.
  const likely = soFar ? wilson(soFar.mean, effectiveSize, 1) : { low: 0, high: 1 };
  const share = clamp(0.5, likely.low, likely.high);
  const suffices = (further: number) => {
    const size = sizeAfter(strata, further / (undrawn || 1)) * efficiency;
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

/** The effective size of the stratified sample, once this part of the undrawn dialogs is rated. */
function sizeAfter(strata: readonly Stratum[], part: number): number {
  const variance = sumOf(
    strata,
    ({ dialogs, sampled, undrawn }) => dialogs ** 2 / (sampled + part * undrawn),
  );
  return sumOf(strata, ({ dialogs }) => dialogs) ** 2 / variance;
}
