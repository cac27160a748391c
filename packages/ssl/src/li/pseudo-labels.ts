import {
  firstRows,
  type Matrix,
  selectColumns,
  selectRows,
  stackRows,
} from '../numerics/linear-algebra.ts';
import { logit } from '../numerics/log-odds.ts';
import type { Classifier, Problem } from './classifier.ts';
import { type LinearModel, linearScores } from './linear-model.ts';
import { leastSquares } from './linear-regression.ts';

/** How many dialogs a view labels in a round, and when to stop. */
export interface Schedule {
  readonly positives: number;
  readonly negatives: number;
  readonly rounds: number;
  /** A dialog that a view predicts with less than this probability is left alone. */
  readonly minConfidence: number;
}

export interface PseudoLabelModel<Inner> {
  /** The columns of all views together. */
  readonly columns: readonly number[];
  readonly inner: Inner;
  /** From the inner model's log-odds to the final ones. */
  readonly calibration: LinearModel;
}

/** Fits `inner` to the true labels and those that the views, each a list of columns, have guessed. */
export function fitWithPseudoLabels<Inner>(
  problem: Problem,
  inner: Classifier<Inner>,
  views: readonly (readonly number[])[],
  schedule: Schedule,
): PseudoLabelModel<Inner> {
  const all = stackRows(problem.labelled, problem.unlabelled);
  const teaching = views.filter((view) => canTeach(problem.unlabelled, view));
  const withGuesses = guessLabels(all, problem, inner, teaching, schedule);
  const columns = [...new Set(views.flat())];
  const rows = selectColumns(all, columns);
  const taught = inner.fit(withGuesses(rows));

  // Trained on guesses, a classifier is sure of everything. It keeps its order of the dialogs, but
  // takes the level and spread of its log-odds from the classifier of the true labels alone.
  const supervised = inner.fit({ ...problem, labelled: firstRows(rows, problem.labelled.rows) });
  const order = asColumn(inner.logOdds(taught, rows));
  return {
    columns,
    inner: taught,
    calibration: leastSquares(order, inner.logOdds(supervised, rows)),
  };
}

export function pseudoLabelLogOdds<Inner>(inner: Classifier<Inner>) {
  return (model: PseudoLabelModel<Inner>, rows: Matrix) => {
    const order = inner.logOdds(model.inner, selectColumns(rows, model.columns));
    return linearScores(model.calibration, asColumn(order));
  };
}

/**
 * Li et al., Algorithm 1, for any number of views. In every round a classifier on each view labels
 * the dialogs that it is surest of, for all views to learn from. `all` has the labelled rows first.
 * Returns the problem with the guesses among its labels, for any columns of `all`.
 */
function guessLabels(
  all: Matrix,
  problem: Problem,
  inner: Classifier,
  views: readonly (readonly number[])[],
  schedule: Schedule,
) {
  const seen = views.map((columns) => selectColumns(all, columns));
  const good = [...problem.good];
  const known = [...good.keys()];
  const taken = new Uint8Array(all.rows).fill(1, 0, known.length);
  // Guesses bring no new evidence, so all labels together weigh what the true ones did.
  const soFar = (rows: Matrix): Problem => ({
    ...problem,
    labelled: selectRows(rows, known),
    good,
    weight: problem.good.length / good.length,
  });
  const bar = logit(schedule.minConfidence);

  function take(logOdds: Float64Array, isGood: boolean, count: number) {
    for (const row of surest(logOdds, isGood ? 1 : -1, bar, taken, count)) {
      taken[row] = 1;
      known.push(row);
      good.push(isGood);
    }
  }

  let models: unknown[] = [];
  for (let round = 0, before = 0; round < schedule.rounds && known.length > before; round++) {
    before = known.length;
    models = seen.map((rows, view) => inner.fit(soFar(rows), models[view]));
    for (const [view, rows] of seen.entries()) {
      const logOdds = inner.logOdds(models[view], rows);
      take(logOdds, true, schedule.positives);
      take(logOdds, false, schedule.negatives);
    }
  }
  return soFar;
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

/**
 * A view that is blank for most dialogs would label them by chance. In text logs, all that is left
 * of Li's second view is the rare request for help.
 */
function canTeach({ rows, columns, data }: Matrix, view: readonly number[]): boolean {
  let filled = 0;
  for (let i = 0; i < rows; i++) if (view.some((j) => data[i * columns + j]! > 0)) filled++;
  return filled > rows / 2;
}

function asColumn(data: Float64Array): Matrix {
  return { rows: data.length, columns: 1, data };
}
