import type { Classifier } from './classifier.ts';
import { fitLinear, type LinearModel, type Loss, linearScores } from './linear-model.ts';

/** A few labels are usually separable, and without a ridge every probability would be 0 or 1. */
const RIDGE = 0.1;

export const logisticRegression: Classifier<LinearModel> = {
  fit: ({ labelled, good, weight }, start) =>
    fitLinear(labelled, logLoss(good), { ridge: RIDGE / weight, start }),
  logOdds: linearScores,
};

function logLoss(good: readonly boolean[]): Loss {
  return (scores, slopes, curvatures) => {
    let cost = 0;
    for (let i = 0; i < scores.length; i++) {
      const sign = good[i] ? 1 : -1;
      const margin = sign * scores[i]!;
      // The exponent is never positive, so nothing overflows.
      const odds = Math.exp(-Math.abs(margin));
      const pWrong = (margin > 0 ? odds : 1) / (1 + odds);
      cost += Math.log(1 + odds) - Math.min(margin, 0);
      slopes[i] = -sign * pWrong;
      curvatures[i] = pWrong * (1 - pWrong);
    }
    return cost;
  };
}
