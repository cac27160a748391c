import { type Matrix, selectColumns, selectRows, stackRows } from '../linear-algebra.ts';
import { logit } from '../log-odds.ts';
import type { Classifier, Problem } from './classifier.ts';

/** How many dialogs a view labels in a round, and when to stop. */
export interface Pace {
  readonly positives: number;
  readonly negatives: number;
  readonly rounds: number;
  /** A dialog that a view predicts with less than this probability is left alone. */
  readonly minConfidence: number;
}

/**
 * Li et al., Algorithm 1, for any number of views, each a list of columns. In every round a
 * classifier on each view labels the dialogs that it is surest of, for all views to learn from.
 * Returns the problem with those dialogs added to the labelled ones.
 */
export function addPseudoLabels(
  problem: Problem,
  inner: Classifier,
  views: readonly (readonly number[])[],
  pace: Pace,
): Problem {
  const all = stackRows(problem.labelled, problem.unlabelled);
  const seen = views.map((columns) => selectColumns(all, columns));
  const good = [...problem.good];
  const known = [...good.keys()];
  const taken = new Uint8Array(all.rows).fill(1, 0, known.length);
  const soFar = (rows: Matrix) => ({ ...problem, labelled: selectRows(rows, known), good });
  const bar = logit(pace.minConfidence);

  function take(logOdds: Float64Array, isGood: boolean, count: number) {
    for (const row of surest(logOdds, isGood ? 1 : -1, bar, taken, count)) {
      taken[row] = 1;
      known.push(row);
      good.push(isGood);
    }
  }

  let models: unknown[] = [];
  for (let round = 0, before = 0; round < pace.rounds && known.length > before; round++) {
    before = known.length;
    models = seen.map((rows, view) => inner.fit(soFar(rows), models[view]));
    for (const [view, rows] of seen.entries()) {
      const logOdds = inner.logOdds(models[view], rows);
      take(logOdds, true, pace.positives);
      take(logOdds, false, pace.negatives);
    }
  }
  return soFar(all);
}

/** Up to `count` rows that are not taken, with the highest `sign * logOdds` from `bar` upward. */
function surest(
  logOdds: Float64Array,
  sign: number,
  bar: number,
  taken: Uint8Array,
  count: number,
) {
  const bySureness = (a: number, b: number) => sign * (logOdds[b]! - logOdds[a]!);
  const rows: number[] = [];
  for (let row = 0, least = bar; row < logOdds.length && count > 0; row++) {
    if (sign * logOdds[row]! <= least || taken[row]) continue;
    // Trimming the list whenever it doubles raises the bar, so that few rows are ever sorted.
    if (rows.push(row) < 2 * count) continue;
    rows.sort(bySureness).length = count;
    least = sign * logOdds[rows[count - 1]!]!;
  }
  return rows.length > count ? rows.sort(bySureness).slice(0, count) : rows;
}
