// Variances that allow for dialogs of one user or one task being alike: the two-way cluster-robust
// estimator of Cameron, Gelbach and Miller (2011), with the leverage correction and the degrees of
// freedom of Bell and McCaffrey (2002).

import { sumOf } from '@dialometer/core/collections';
import { clamp, dot } from '../arithmetic.ts';
import { KeyNumbers } from './key-numbers.ts';
import type { Observation } from './observation.ts';

/** For each dialog: what it adds to the error of a mean, and its share of the sample. */
export interface Contributions {
  readonly errors: Float64Array;
  readonly shares: Float64Array;
}

type Member = Pick<Observation, 'user' | 'task'>;

/** One way of clustering some dialogs. */
interface Clustering {
  readonly numbers: KeyNumbers;
  /** Each dialog's cluster, or -1. Empty where there are no clusters. */
  readonly clusterOf: Int32Array;
}

type ClusterErrors = Pick<Clustering, 'numbers'> & { readonly errors: Float64Array };

/** The errors of one mean, added up by user, by task, and by the two together. */
export type Clusters = readonly [users: ClusterErrors, tasks: ClusterErrors, both: ClusterErrors];

export interface ClusteredVariance {
  readonly clusters: Clusters;
  /** If dialogs were independent. */
  readonly independent: number;
  /** What pairs of dialogs within a cluster add to that. */
  readonly excess: number;
  /** The chance that two draws from the sample give different dialogs of one cluster. */
  readonly pairShare: number;
  readonly degreesOfFreedom: number;
}

const MOST_CODES = 2 ** 26;
/** Keeps the leverage of a cluster that holds the whole sample from dividing by zero. */
const LEAST_REST = 1e-6;

export type VarianceEstimator = (contributions: Contributions) => ClusteredVariance;

/** For any number of means over these dialogs, which are clustered once, when first needed. */
export function varianceEstimator(dialogs: readonly Member[]): VarianceEstimator {
  let ways: readonly [Clustering, Clustering, Clustering] | undefined;
  return (contributions) => {
    ways ??= [
      clusteringOf(dialogs, ({ user }) => user),
      clusteringOf(dialogs, ({ task }) => task),
      clusteringOf(dialogs, ({ user, task }) =>
        user === undefined || task === undefined ? undefined : user * MOST_CODES + task,
      ),
    ];
    const { errors, shares } = contributions;
    const sums = { independent: dot(errors, errors), squares: dot(shares, shares) };
    const users = summed(ways[0], contributions, sums);
    const tasks = summed(ways[1], contributions, sums);
    const both = summed(ways[2], contributions, sums);
    return {
      clusters: [users.clusters, tasks.clusters, both.clusters],
      independent: sums.independent,
      excess: twoWay(users.excess, tasks.excess, both.excess),
      pairShare: users.pairShare + tasks.pairShare - both.pairShare,
      degreesOfFreedom: Math.min(users.degreesOfFreedom, tasks.degreesOfFreedom),
    };
  };
}

/** Of two means over different dialogs, through the users and tasks that they share. */
export function covarianceOf(first: Clusters, second: Clusters): number {
  const [users = 0, tasks = 0, both = 0] = first.map((own, way) => {
    const other = second[way]!;
    let covariance = 0;
    own.numbers.keys.forEach((key, cluster) => {
      const same = other.numbers.numberOf(key);
      if (same >= 0) covariance += own.errors[cluster]! * other.errors[same]!;
    });
    return covariance;
  });
  return users + tasks - both;
}

/** The sum can fall below either part by chance, and then the larger part is the safer. */
function twoWay(users: number, tasks: number, both: number): number {
  return Math.max(users, tasks, users + tasks - both);
}

/** A cluster pulls the mean towards itself, which hides part of its own error. */
function leveraged(error: number, share: number): number {
  return share === 0 ? error : error / Math.sqrt(Math.max(1 - share, LEAST_REST));
}

function clusteringOf(
  dialogs: readonly Member[],
  keyOf: (dialog: Member) => number | undefined,
): Clustering {
  const size = dialogs.some((dialog) => keyOf(dialog) !== undefined) ? dialogs.length : 0;
  const numbers = new KeyNumbers(size);
  const clusterOf = new Int32Array(size);
  for (let at = 0; at < size; at++) {
    const key = keyOf(dialogs[at]!);
    clusterOf[at] = key === undefined ? -1 : numbers.add(key);
  }
  return { numbers, clusterOf };
}

function summed(
  { numbers, clusterOf }: Clustering,
  ofDialogs: Contributions,
  { independent, squares }: Record<'independent' | 'squares', number>,
) {
  const errors = new Float64Array(numbers.keys.length);
  // A score for one user or one task is about that one, and not about others like it.
  if (errors.length === 1 && !clusterOf.includes(-1)) {
    return { clusters: { numbers, errors }, excess: 0, pairShare: 0, degreesOfFreedom: Infinity };
  }
  const sampled = new Map<number, { share: number; squares: number }>();
  // The variance that the clusters' members would have on their own.
  let apart = 0;
  for (let at = 0; at < clusterOf.length; at++) {
    const cluster = clusterOf[at]!;
    if (cluster < 0) continue;
    const share = ofDialogs.shares[at]!;
    errors[cluster]! += ofDialogs.errors[at]!;
    apart += leveraged(ofDialogs.errors[at]!, share) ** 2;
    if (share === 0) continue;
    const before = sampled.get(cluster) ?? { share: 0, squares: 0 };
    sampled.set(cluster, { share: before.share + share, squares: before.squares + share ** 2 });
  }
  for (const [cluster, { share }] of sampled) errors[cluster] = leveraged(errors[cluster]!, share);
  const excess = dot(errors, errors) - apart;
  const pairsIn = (cluster: { share: number; squares: number }) =>
    cluster.share ** 2 - cluster.squares;
  const paired = [...sampled.values()].filter((cluster) => pairsIn(cluster) > 0);
  const pairShare = sumOf(paired, pairsIn);
  const correlation = clamp((excess / independent / pairShare) * squares || 0, 0, 1);
  // Satterthwaite's: the more of the variance a few clusters hold, the less sure is its estimate.
  const freedomAt = (alike: number) =>
    (squares + alike * pairShare) ** 2 /
    sumOf(paired, (cluster) => (cluster.squares + alike * pairsIn(cluster)) ** 2);
  // With clusters of very unequal size, intervals cover too seldom if this assumes independence, and
  // far too often if it takes the estimated correlation (Imbens and Kolesár 2016).
  const degreesOfFreedom = Math.max(1, Math.sqrt(freedomAt(0) * freedomAt(correlation)) - 1);
  return { clusters: { numbers, errors }, excess, pairShare, degreesOfFreedom };
}
