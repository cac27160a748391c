import type { Matrix } from '../numerics/linear-algebra.ts';
import type { Classifier } from './classifier.ts';
import { fitLinear, type LinearModel, type Loss, linearScores } from './linear-model.ts';

/** Too small to move a fit, but it settles one that has more features than labels. */
const RIDGE = 1e-6;

export function leastSquares(rows: Matrix, targets: ArrayLike<number>): LinearModel {
  const squaredError: Loss = (scores, slopes, curvatures) => {
    let cost = 0;
    for (let i = 0; i < scores.length; i++) {
      slopes[i] = scores[i]! - targets[i]!;
      cost += slopes[i]! ** 2 / 2;
    }
    curvatures.fill(1);
    return cost;
  };
  return fitLinear(rows, squaredError, { ridge: RIDGE });
}

/** Regresses good (1) and bad (0) on the features, and calls a dialog good from 0.5 upward. */
export const linearRegression: Classifier<LinearModel> = {
  fit: ({ labelled, good }) => leastSquares(labelled, good.map(Number)),
  // The line leaves [0, 1]. This logistic curve does not, and touches it at the threshold.
  logOdds: (model, rows) => linearScores(model, rows).map((score) => 4 * (score - 0.5)),
};
