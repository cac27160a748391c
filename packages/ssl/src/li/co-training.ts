import { invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { clamp } from '@dialometer/stats/arithmetic';
import type { MethodSettings } from '../method-settings.ts';
import { type Classifier, goodShare } from './classifier.ts';
import { LI_VIEWS, liFeatures } from './features.ts';
import { fitWithPseudoLabels, type PseudoLabelModel, pseudoLabelLogOdds } from './pseudo-labels.ts';

/** Further rounds drown a few true labels in guessed ones. */
const ROUNDS = 10;
/** p + n, unless they are set. They are split like the labels, so that the class ratio stays. */
const ADDED_BY_A_VIEW = 4;

/** Co-training (Blum and Mitchell 1998). The result is one classifier on both views' features. */
export function coTraining<Inner>(
  inner: Classifier<Inner>,
  settings: MethodSettings = {},
): Classifier<PseudoLabelModel<Inner>> {
  const { views = LI_VIEWS, rounds = ROUNDS, minConfidence = 0.5 } = settings;
  checkViews(views);
  return {
    fit(problem) {
      const inRatio = Math.round(ADDED_BY_A_VIEW * goodShare(problem.good));
      const usual = clamp(inRatio, 1, ADDED_BY_A_VIEW - 1);
      const { positives = usual, negatives = ADDED_BY_A_VIEW - usual } = settings;
      const columnsOf = (names: readonly string[]) =>
        problem.features.flatMap((name, column) => (names.includes(name) ? [column] : []));

      const schedule = { positives, negatives, rounds, minConfidence };
      return fitWithPseudoLabels(problem, inner, views.map(columnsOf), schedule);
    },
    logOdds: pseudoLabelLogOdds(inner),
  };
}

function checkViews(views: readonly (readonly string[])[]): void {
  const unknown = views.flat().find((name) => !liFeatures.columns.includes(name));
  if (unknown === undefined) return;
  throw invalid(
    `A view names "${unknown}", which is no feature`,
    `Choose among ${listed(liFeatures.columns)}.`,
  );
}
