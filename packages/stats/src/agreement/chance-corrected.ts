import {
  defined,
  type Estimate,
  type Statistic,
  undefinedBecause,
} from '@dialometer/core/statistic';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { dot } from '../arithmetic.ts';

/** An agreement figure with its 95% interval, over the sampling of dialogs. */
export interface Coefficient extends Estimate {
  readonly standardError: number;
}

/** A disagreement for each dialog, and the dialog's weight in their mean. */
export interface Terms {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

const NOT_PAIRABLE = undefinedBecause('not computable: no dialog has two ratings');
const NO_VARIATION = undefinedBecause('no variation: all answers are the same');
const ROUNDING = 1e-13;

/**
 * Alpha, the kappas and Gwet's coefficients are all 1 - observed / expected disagreement. The
 * standard error comes from each dialog's influence on that ratio (Gwet 2008, linearisation).
 */
export function chanceCorrected(
  observed: Terms,
  expected: Terms,
  expectedFactor = 1,
): Statistic<Coefficient> {
  const seen = meanOf(observed);
  if (seen.dialogs === 0) return NOT_PAIRABLE;
  const chance = meanOf(expected);
  if (chance.mean < ROUNDING) return NO_VARIATION;

  const ratio = seen.mean / chance.mean;
  let squares = 0;
  for (let dialog = 0; dialog < observed.values.length; dialog++) {
    const onSeen =
      (observed.weights[dialog]! * (observed.values[dialog]! - seen.mean)) / seen.total;
    const onChance =
      (expected.weights[dialog]! * (expected.values[dialog]! - chance.mean)) / chance.total;
    // Expected disagreement is a mean over pairs, and a dialog can be either side of a pair.
    squares += (onSeen - 2 * ratio * onChance) ** 2;
  }
  const variance = (squares * chance.dialogs) / Math.max(1, chance.dialogs - 1) / chance.mean ** 2;
  return defined(withInterval(1 - ratio / expectedFactor, Math.sqrt(variance), seen.dialogs));
}

function meanOf({ values, weights }: Terms) {
  let total = 0;
  let dialogs = 0;
  for (let dialog = 0; dialog < weights.length; dialog++) {
    total += weights[dialog]!;
    if (weights[dialog]! > 0) dialogs++;
  }
  return { mean: dot(weights, values) / total, total, dialogs };
}

/**
 * A few unanimous dialogs have a standard error of 0 and prove little. The added term gives them
 * the rule of three's margin of 3 / n, and fades as dialogs add up.
 */
function withInterval(estimate: number, standardError: number, dialogs: number): Coefficient {
  const margin =
    dialogs < 2
      ? Number.POSITIVE_INFINITY
      : tQuantile(0.975, dialogs - 1) * Math.hypot(standardError, 1.5 / dialogs);
  const low = Math.min(estimate, Math.max(-1, estimate - margin));
  return { estimate, low, high: Math.min(1, estimate + margin), standardError };
}
