import type { Matrix } from '../numerics/linear-algebra.ts';
import type { Classifier } from './classifier.ts';
import { fitLinear, type LinearModel, type Loss, linearScores } from './linear-model.ts';

/** 1 / C, in scikit-learn's terms. */
export const SVM_RIDGE = 0.5;

/** A linear support vector machine with the squared hinge loss. */
export const svm: Classifier<LinearModel> = {
  fit: ({ labelled, good, weight }, start) =>
    fitLinear(labelled, squaredHinge(good), { ridge: SVM_RIDGE / weight, start }),
  logOdds: marginLogOdds,
};

/** Covers the first `good.length` scores. Labels count as -1 and +1, not as Li's 0 and 1. */
export function squaredHinge(good: readonly boolean[]): Loss {
  return (scores, slopes, curvatures) => {
    let cost = 0;
    for (let i = 0; i < good.length; i++) {
      const sign = good[i] ? 1 : -1;
      const shortfall = Math.max(1 - sign * scores[i]!, 0);
      cost += shortfall ** 2;
      slopes[i] = -2 * sign * shortfall;
      curvatures[i] = shortfall > 0 ? 2 : 0;
    }
    return cost;
  };
}

/** The squared hinge is least at a score of 2p - 1 (Zhang 2004), which is near half the log-odds. */
export function marginLogOdds(model: LinearModel, rows: Matrix): Float64Array {
  return linearScores(model, rows).map((score) => 2 * score);
}
