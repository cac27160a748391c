import type { MethodSettings } from '../method-settings.ts';
import { firstRows } from '../numerics/linear-algebra.ts';
import type { Classifier } from './classifier.ts';
import { fitWithPseudoLabels, type PseudoLabelModel, pseudoLabelLogOdds } from './pseudo-labels.ts';

/** More of its own guesses teach a classifier of ten features little, and cost time. */
const MAX_UNLABELLED = 1500;

/** In each round, the classifier takes every prediction that it is sure enough of as a label. */
export function selfTraining<Inner>(
  inner: Classifier<Inner>,
  { rounds = 10, minConfidence = 0.6 }: MethodSettings = {},
): Classifier<PseudoLabelModel<Inner>> {
  const schedule = { positives: Infinity, negatives: Infinity, rounds, minConfidence };
  return {
    fit(problem) {
      const unlabelled = firstRows(problem.unlabelled, MAX_UNLABELLED);
      return fitWithPseudoLabels(
        { ...problem, unlabelled },
        inner,
        [[...problem.features.keys()]],
        schedule,
      );
    },
    logOdds: pseudoLabelLogOdds(inner),
  };
}
