import {
  defined,
  type Estimate,
  type Statistic,
  undefinedBecause,
} from '@dialometer/core/statistic';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { clamp } from '../arithmetic.ts';
import { covarianceOf } from './clusters.ts';
import { raterCovariance } from './rater-effects.ts';
import type { SampleMean } from './sample-mean.ts';

export const CONFIDENCE = 0.95;

/** With several comparisons, all their intervals hold together as one does at `single` (Šidák). */
export function criticalValue(comparisons = 1, single?: number): number {
  const confidence = single === undefined ? CONFIDENCE : 2 * normalCdf(single, 0, 1) - 1;
  return normalQuantile((1 + confidence ** (1 / comparisons)) / 2, 0, 1);
}

/** Student's interval of a mean, with the same allowance. */
export function studentInterval(
  estimate: number,
  variance: number,
  freedom: number,
  comparisons = 1,
): Estimate {
  const reach =
    tQuantile(normalCdf(criticalValue(comparisons), 0, 1), freedom) * Math.sqrt(variance);
  return { estimate, low: estimate - reach, high: estimate + reach };
}

/** Wilson's score interval, which keeps its width when a small sample is all of one kind. */
export function wilson(share: number, size: number, z = criticalValue()): Estimate {
  const pull = z ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  const [low, high] = [clamp(centre - reach, 0, share), clamp(centre + reach, share, 1)];
  return { estimate: share, low, high };
}

export function intervalOf(mean: SampleMean, z = criticalValue()): Estimate {
  const boundAt = boundsOf(mean, z);
  return { estimate: estimateOf(mean), low: boundAt(-z), high: boundAt(z) };
}

const ANGLES = Array.from({ length: 128 }, (_, step) => (step / 64) * Math.PI);

/**
 * `first` minus `second`. This score interval, akin to Mee's (1984), holds every difference of two
 * means that lie within z standard errors of their samples, jointly. Shared users, tasks and raters
 * correlate the two, which narrows it.
 */
export function differenceOf(
  first: SampleMean,
  second: SampleMean,
  z: number,
): Statistic<Estimate> {
  if (first.raters.panel !== second.raters.panel) {
    return undefinedBecause('different people rated them, who may not be equally harsh');
  }
  const [a, b] = [boundsOf(first, z), boundsOf(second, z)];
  const lag = Math.acos(correlationOf(first, second));
  const ends = ANGLES.map((angle) => [z * Math.cos(angle), z * Math.cos(angle + lag)] as const);
  return defined({
    estimate: estimateOf(first) - estimateOf(second),
    low: Math.min(...ends.map(([u, v]) => a(u, 'low') - b(v, 'high'))),
    high: Math.max(...ends.map(([u, v]) => a(u, 'high') - b(v, 'low'))),
  });
}

/** Of the two readings of dialogs that lost their ratings, the lower, which flatters no system. */
function estimateOf({ mean, raters, lostShift }: SampleMean): number {
  return clamp(mean + raters.shift + Math.min(0, lostShift), 0, 1);
}

function correlationOf(first: SampleMean, second: SampleMean): number {
  const shared = covarianceOf(first.clusters, second.clusters);
  // Half a pair that disagrees each way, so that pairs which all agree leave doubt (Agresti and Min 2005).
  const discount = clamp(0.5 / (first.size * second.size), 0, Math.max(0, shared));
  const covariance = shared - discount + raterCovariance(first.raters, second.raters);
  const varianceOf = ({ variance, raters }: SampleMean) => variance + raters.variance;
  return clamp(covariance / Math.sqrt(varianceOf(first) * varianceOf(second)) || 0, -1, 1);
}

/** The size at which `z` gives the width that Student's t does (Korn and Graubard 1998). */
export function effectiveSize(size: number, degreesOfFreedom: number, z: number): number {
  const t = degreesOfFreedom < Infinity ? tQuantile(normalCdf(z, 0, 1), degreesOfFreedom) : z;
  return Math.max(1, size * (z / t) ** 2);
}

/** The mean that lies so many standard errors from the sample, for an interval that reaches `z`. */
function boundsOf(sample: SampleMean, z: number) {
  const { mean, independentSize, clusteredSize, degreesOfFreedom, raters, lostShift } = sample;
  const size = Math.min(independentSize, effectiveSize(clusteredSize, degreesOfFreedom, z));
  return (errors: number, side: 'low' | 'high' = errors < 0 ? 'low' : 'high') => {
    const reach = reachBelow(errors < 0 ? mean : 1 - mean, size, Math.abs(errors));
    const distance = Math.sign(errors) * Math.sqrt(reach ** 2 + errors ** 2 * raters.variance);
    const lost = side === 'low' ? Math.min(0, lostShift) : Math.max(0, lostShift);
    return clamp(mean + raters.shift + distance + lost, 0, 1);
  };
}

const RARE = { share: 0.15, count: 3.5 };

/**
 * Wilson's lower bound is too high after a few rare events. There it gives way to a one-sided
 * Poisson bound (Brown, Cai and DasGupta 2001), here by Wilson and Hilferty's cube root.
 */
function reachBelow(share: number, size: number, z: number): number {
  const count = share * size;
  const { low } = wilson(share, size, z);
  if (count === 0 || count > RARE.count || share > RARE.share) return share - low;
  const oneSided = Math.max(0, normalQuantile(2 * normalCdf(z, 0, 1) - 1, 0, 1));
  const root = Math.max(0, 1 - 1 / (9 * count) - oneSided / (3 * Math.sqrt(count)));
  return share - (oneSided > 0 ? Math.min(low, share * root ** 3) : low);
}
