import { logit } from '../numerics/log-odds.ts';
import { type Classifier, goodShare } from './classifier.ts';

/** Li's baseline. Its probability is the labelled share of good dialogs, but never under a half. */
export const allGood: Classifier<{ readonly pGood: number }> = {
  fit: ({ good }) => ({ pGood: Math.max(goodShare(good), 0.5) }),
  logOdds: ({ pGood }, { rows }) => new Float64Array(rows).fill(logit(pGood)),
};
