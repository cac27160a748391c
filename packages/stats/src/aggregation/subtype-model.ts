import type { RatingTable } from '../agreement/rating-table.ts';
import { sum } from '../arithmetic.ts';
import type { KnownAnswers, RaterModel } from './belief.ts';
import { SUBTYPE_MODEL } from './constants.ts';
import { type Confusions, fitLatentClasses } from './latent-classes.ts';

/**
 * For options without an order, and for yes or no. Each true answer has a clear and a hard kind of
 * dialog, as with the subtypes of EBCC (Li, Rubinstein and Cohn 2019), so that raters who err
 * together are not taken for independent. With few ratings a rater counts as an average
 * one, with more as having an accuracy of their own, and with many as having their own confusions.
 */
export function fitSubtypeModel(table: RatingTable, known: KnownAnswers): RaterModel {
  const { clearPart, iterations, tolerance } = SUBTYPE_MODEL;
  return fitLatentClasses(table, known, {
    kinds: [clearPart, (voteShare) => 1 - clearPart(voteShare)],
    iterations,
    tolerance,
    addPrior,
  });
}

function addPrior({ counts, raters, levels, states }: Confusions): void {
  const right = new Float64Array(raters);
  const given = new Float64Array(raters);
  for (let row = 0; row < raters * levels; row++) {
    const rater = Math.floor(row / levels);
    for (let state = 0; state < states; state++) {
      given[rater]! += counts[row * states + state]!;
      if (state % levels === row % levels) right[rater]! += counts[row * states + state]!;
    }
  }
  const crowdAccuracy = (sum(right) + 1) / (sum(given) + 2);

  for (let row = 0; row < raters * levels; row++) {
    const rater = Math.floor(row / levels);
    const accuracy =
      (right[rater]! + SUBTYPE_MODEL.crowdPriorWeight * crowdAccuracy) /
      (given[rater]! + SUBTYPE_MODEL.crowdPriorWeight);
    for (let state = 0; state < states; state++) {
      const share = state % levels === row % levels ? accuracy : (1 - accuracy) / (levels - 1);
      counts[row * states + state]! += SUBTYPE_MODEL.accuracyPriorWeight * levels * share;
    }
  }
}
