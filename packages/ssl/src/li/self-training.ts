import { firstRows, type Matrix, stackRows } from '../linear-algebra.ts';
import type { MethodSettings } from '../method-settings.ts';
import type { Classifier } from './classifier.ts';
import { type LinearModel, linearScores } from './linear-model.ts';
import { leastSquares } from './linear-regression.ts';
import { addPseudoLabels } from './pseudo-labels.ts';

export interface SelfTrainingModel<Inner> {
  readonly inner: Inner;
  /** From the inner model's log-odds to the final ones. */
  readonly calibration: LinearModel;
}

/** More of its own guesses teach a classifier of ten features nothing new. */
const MAX_UNLABELLED = 1000;

/** In each round, the classifier takes every prediction that it is sure enough of as a label. */
export function selfTraining<Inner>(
  inner: Classifier<Inner>,
  { rounds = 10, minConfidence = 0.75 }: MethodSettings = {},
): Classifier<SelfTrainingModel<Inner>> {
  const pace = { positives: Infinity, negatives: Infinity, rounds, minConfidence };
  const asColumn = (model: Inner, rows: Matrix) => ({
    rows: rows.rows,
    columns: 1,
    data: inner.logOdds(model, rows),
  });
  return {
    fit(problem) {
      const unlabelled = firstRows(problem.unlabelled, MAX_UNLABELLED);
      const allColumns = [...problem.features.keys()];
      const model = inner.fit(
        addPseudoLabels({ ...problem, unlabelled }, inner, [allColumns], pace),
      );

      // Trained on its own guesses, a classifier is sure of everything. It keeps its order of the
      // dialogs, but takes the level and spread of its log-odds from the true labels' model.
      const rows = stackRows(problem.labelled, unlabelled);
      const supervised = inner.logOdds(inner.fit(problem), rows);
      return { inner: model, calibration: leastSquares(asColumn(model, rows), supervised) };
    },
    logOdds: (model, rows) => linearScores(model.calibration, asColumn(model.inner, rows)),
  };
}
