// Variances that allow for dialogs of one user or one task being alike: the two-way cluster-robust
// estimator of Cameron, Gelbach and Miller (2011), with the leverage correction and the degrees of
// freedom of Bell and McCaffrey (2002).

import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import type { Observation } from './observation.ts';

/** What some dialogs add to the error of a mean, and their share of its sample. */
export interface Contribution {
  error: number;
  share: number;
}

type Member = Pick<Observation, 'user' | 'task'>;
type Clustering = ReadonlyMap<number, Contribution>;

/** The contributions to one mean, added up by user, by task, and by the two together. */
export type Clusters = readonly [users: Clustering, tasks: Clustering, both: Clustering];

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

export function clusteredVariance(
  dialogs: readonly Member[],
  contributions: readonly Contribution[],
): ClusteredVariance {
  const sums = { independent: 0, squares: 0, dialogs: dialogs.length };
  const ways = [newWay(), newWay(), newWay()] as const;
  for (let index = 0; index < dialogs.length; index++) {
    const { user, task } = dialogs[index]!;
    const own = contributions[index]!;
    sums.independent += own.error ** 2;
    sums.squares += own.share ** 2;
    if (user !== undefined) add(ways[0], user, own);
    if (task !== undefined) add(ways[1], task, own);
    if (user !== undefined && task !== undefined) add(ways[2], user * MOST_CODES + task, own);
  }
  const [users, tasks, both] = [
    summed(ways[0], sums),
    summed(ways[1], sums),
    summed(ways[2], sums),
  ];
  return {
    clusters: [users.clusters, tasks.clusters, both.clusters],
    independent: sums.independent,
    excess: twoWay(users.excess, tasks.excess, both.excess),
    pairShare: users.pairShare + tasks.pairShare - both.pairShare,
    degreesOfFreedom: Math.min(users.degreesOfFreedom, tasks.degreesOfFreedom),
  };
}

/** Of two means over different dialogs, through the users and tasks that they share. */
export function covarianceOf(first: Clusters, second: Clusters): number {
  const [users = 0, tasks = 0, both = 0] = first.map((clusters, way) => {
    let covariance = 0;
    for (const [key, cluster] of clusters) {
      const other = second[way]!.get(key);
      if (other) covariance += leveraged(cluster) * leveraged(other);
    }
    return covariance;
  });
  return users + tasks - both;
}

/** The sum can fall below either part by chance, and then the larger part is the safer. */
function twoWay(users: number, tasks: number, both: number): number {
  return Math.max(users, tasks, users + tasks - both);
}

/** A cluster pulls the mean towards itself, which hides part of its own error. */
function leveraged({ error, share }: Contribution): number {
  return error / Math.sqrt(Math.max(1 - share, LEAST_REST));
}

interface Cluster extends Contribution {
  squares: number;
}

/** One way of clustering, with the variance that its members would have on their own. */
type Way = ReturnType<typeof newWay>;

function newWay() {
  return { clusters: new Map<number, Cluster>(), apart: 0, members: 0 };
}

function add(way: Way, key: number, own: Contribution): void {
  const cluster = way.clusters.get(key);
  if (cluster) {
    cluster.error += own.error;
    cluster.share += own.share;
    cluster.squares += own.share ** 2;
  } else way.clusters.set(key, { error: own.error, share: own.share, squares: own.share ** 2 });
  way.apart += leveraged(own) ** 2;
  way.members++;
}

function summed(
  { clusters, apart, members }: Way,
  { independent, squares, dialogs }: Record<'independent' | 'squares' | 'dialogs', number>,
) {
  // A score for one user or one task is about that one, and not about others like it.
  if (clusters.size === 1 && members === dialogs) {
    return { clusters: new Map(), excess: 0, pairShare: 0, degreesOfFreedom: Infinity };
  }
  const all = [...clusters.values()];
  const excess = sumOf(all, (cluster) => leveraged(cluster) ** 2) - apart;
  const pairsIn = (cluster: Cluster) => cluster.share ** 2 - cluster.squares;
  const paired = all.filter((cluster) => pairsIn(cluster) > 0);
  const pairShare = sumOf(paired, pairsIn);
  const correlation = clamp((excess / independent / pairShare) * squares || 0, 0, 1);
  // Satterthwaite's: the more of the variance a few clusters hold, the less sure is its estimate.
  const freedomAt = (alike: number) =>
    (squares + alike * pairShare) ** 2 /
    sumOf(paired, (cluster) => (cluster.squares + alike * pairsIn(cluster)) ** 2);
  // With clusters of very unequal size, intervals cover too seldom if this assumes independence, and
  // far too often if it takes the estimated correlation (Imbens and Kolesár 2016).
  const degreesOfFreedom = Math.max(1, Math.sqrt(freedomAt(0) * freedomAt(correlation)) - 1);
  return { clusters, excess, pairShare, degreesOfFreedom };
}
