import { sigmoid } from '../log-odds.ts';
import type { Classifier } from './classifier.ts';
import { fitLinear, type LinearModel, type Loss, linearScores } from './linear-model.ts';

/** Targets run from 0 to 1. */
export const logLoss: Loss = {
  value: (score, target) =>
    Math.max(score, 0) + Math.log1p(Math.exp(-Math.abs(score))) - target * score,
  slope: (score, target) => sigmoid(score) - target,
  curvature(score) {
    const probability = sigmoid(score);
    return probability * (1 - probability);
  },
};

/** A few labels are usually separable, and without a ridge every probability would be 0 or 1. */
const RIDGE = 0.05;

export function logisticRegression(ridge = RIDGE): Classifier<LinearModel> {
  return {
    fit: ({ labelled, good }) => fitLinear(labelled, good.map(Number), logLoss, ridge),
    logOdds: linearScores,
  };
}
