import { firstRows, type Matrix, stackRows } from '../numerics/linear-algebra.ts';
import { type Classifier, goodShare } from './classifier.ts';
import { DEFAULT_K, type KnnModel, knnLogOdds, knnModel } from './knn.ts';
import { nearestOthers } from './nearest-neighbours.ts';

/** The part of a node's value that comes from its neighbours and not from its own label. */
const ALPHA = 0.9;
const SWEEPS = 60;
/** In a larger graph, most nodes are too many steps from any label. */
const MAX_UNLABELLED_NODES = 600;

/**
 * Spreads the labels over a graph of nearest neighbours (Zhou et al. 2004). Any dialog, in the graph
 * or not, is then labelled by the vote of its nearest nodes.
 */
export function labelSpreading(k = DEFAULT_K): Classifier<KnnModel> {
  return {
    fit({ labelled, good, unlabelled }) {
      const nodes = stackRows(labelled, firstRows(unlabelled, MAX_UNLABELLED_NODES));
      const graph = neighbourGraph(nodes, Math.min(k, nodes.rows - 1));
      const fromGood = spread(graph, good.map(Number));
      const fromAny = spread(
        graph,
        good.map(() => 1),
      );
      // A node that gets less than the average mass from the labels is shrunk towards their share of good.
      const priorMass = labelled.rows / nodes.rows;
      const priorGood = priorMass * goodShare(good);
      const votes = Array.from(fromGood, (mass, node) =>
        node < good.length ? Number(good[node]) : (mass + priorGood) / (fromAny[node]! + priorMass),
      );
      return knnModel(nodes, votes, k);
    },
    logOdds: knnLogOdds,
  };
}

/** Edge e joins node ⌊e / k⌋ and node `ends[e]`, both ways. */
interface Graph {
  readonly nodes: number;
  readonly k: number;
  readonly ends: Uint32Array;
  /** The entries of D^-½ W D^-½. */
  readonly weights: Float64Array;
}

function neighbourGraph(points: Matrix, k: number): Graph {
  const ends = nearestOthers(points, k);
  const degrees = new Float64Array(points.rows).fill(k);
  for (const end of ends) degrees[end]!++;
  const weights = new Float64Array(ends.length).map(
    (_, edge) => 1 / Math.sqrt(degrees[Math.floor(edge / k)]! * degrees[ends[edge]!]!),
  );
  return { nodes: points.rows, k, ends, weights };
}

/** Iterates F = α S F + (1 - α) Y, where Y is `sources` on the first nodes and 0 on the rest. */
function spread({ nodes, k, ends, weights }: Graph, sources: readonly number[]): Float64Array {
  const start = new Float64Array(nodes);
  start.set(sources.map((source) => (1 - ALPHA) * source));
  let values = start;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const next = start.slice();
    for (let node = 0, edge = 0; node < nodes; node++) {
      for (const last = edge + k; edge < last; edge++) {
        next[node]! += ALPHA * weights[edge]! * values[ends[edge]!]!;
        next[ends[edge]!]! += ALPHA * weights[edge]! * values[node]!;
      }
    }
    values = next;
  }
  return values;
}
