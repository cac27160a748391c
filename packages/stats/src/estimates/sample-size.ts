import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import { type Measurement, wilson } from './measurement.ts';

/** A stratum as a further draw finds it. */
export interface Stock {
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
  strata: readonly Stock[],
  width: number,
  soFar?: Measurement,
): number {
  const undrawn = sumOf(strata, (stratum) => stratum.undrawn);
  // The mean is taken to lie one standard error nearer to a half, where intervals are widest.
  const likely = soFar ? wilson(soFar.estimate, soFar.effectiveSize, 1) : { low: 0, high: 1 };
  const share = clamp(0.5, likely.low, likely.high);
  const suffices = (further: number) => {
    const size = sizeAfter(strata, further / (undrawn || 1)) / (soFar?.dispersion ?? 1);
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
function sizeAfter(strata: readonly Stock[], part: number): number {
  const variance = sumOf(
    strata,
    ({ dialogs, sampled, undrawn }) => dialogs ** 2 / (sampled + part * undrawn) - dialogs,
  );
  return sumOf(strata, ({ dialogs }) => dialogs) ** 2 / variance;
}
