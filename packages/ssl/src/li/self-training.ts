import type { MethodSettings } from '../method-settings.ts';
import { firstRows } from '../numerics/linear-algebra.ts';
import type { Classifier } from './classifier.ts';
import { type TaughtModel, taughtLogOdds, teach } from './pseudo-labels.ts';

/** More of its own guesses teach a classifier of ten features little, and cost time. */
const MAX_UNLABELLED = 1500;

/** In each round, the classifier takes every prediction that it is sure enough of as a label. */
export function selfTraining<Inner>(
  inner: Classifier<Inner>,
  { rounds = 10, minConfidence = 0.6 }: MethodSettings = {},
): Classifier<TaughtModel<Inner>> {
  const pace = { positives: Infinity, negatives: Infinity, rounds, minConfidence };
  return {
    fit(problem) {
      const unlabelled = firstRows(problem.unlabelled, MAX_UNLABELLED);
      return teach({ ...problem, unlabelled }, inner, [[...problem.features.keys()]], pace);
    },
    logOdds: taughtLogOdds(inner),
  };
}
