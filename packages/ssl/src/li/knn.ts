import type { Matrix } from '../numerics/linear-algebra.ts';
import { logit } from '../numerics/log-odds.ts';
import type { Classifier, Problem } from './classifier.ts';
import { nearestNeighbours, nearestOthers } from './nearest-neighbours.ts';

export interface KnnModel {
  readonly k: number;
  /** The known dialogs' features, row after row. */
  readonly points: readonly number[];
  /** What each of them votes: 1 for good, 0 for bad, or a probability. */
  readonly votes: readonly number[];
}

/** Li et al., section 4.3. */
export const DEFAULT_K = 9;
const LARGEST_K_TRIED = 31;

export function knn(k: number | 'cv' = DEFAULT_K): Classifier<KnnModel> {
  return {
    fit: (problem) =>
      knnModel(problem.labelled, problem.good.map(Number), k === 'cv' ? bestK(problem) : k),
    logOdds: knnLogOdds,
  };
}

export function knnModel(points: Matrix, votes: readonly number[], k: number): KnnModel {
  return { k: Math.min(k, points.rows), points: Array.from(points.data), votes };
}

export function knnLogOdds({ k, points, votes }: KnnModel, rows: Matrix): Float64Array {
  const known = { rows: votes.length, columns: rows.columns, data: Float64Array.from(points) };
  const neighbours = nearestNeighbours(known, rows, k);
  return new Float64Array(rows.rows).map((_, row) => {
    let forGood = 0;
    for (let rank = 0; rank < k; rank++) forGood += votes[neighbours[row * k + rank]!]!;
    // Half a vote for each side keeps a unanimous neighbourhood short of certainty.
    return logit((forGood + 0.5) / (k + 1));
  });
}

/** The odd k that gets most labelled dialogs right when each in turn is left out. */
function bestK({ labelled, good }: Problem): number {
  const largest = Math.min(LARGEST_K_TRIED, labelled.rows - 1);
  const neighbours = nearestOthers(labelled, largest);
  const hits = new Array<number>(largest + 1).fill(0);
  for (const [row, isGood] of good.entries()) {
    for (let k = 1, lead = 0; k <= largest; k++) {
      lead += good[neighbours[row * largest + k - 1]!] === isGood ? 1 : -1;
      if (k % 2 === 1 && lead > 0) hits[k]!++;
    }
  }
  return hits.indexOf(Math.max(...hits), 1);
}
