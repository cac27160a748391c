import type { RatingTable } from '../agreement/rating-table.ts';
import { sum } from '../arithmetic.ts';
import type { KnownAnswers, RaterModel } from './belief.ts';
import { type Confusions, fitLatentClasses } from './latent-classes.ts';

/** How many ratings it takes to move a rater's accuracy halfway from the crowd's to their own. */
const CROWD_WEIGHT = 15;
/** The same for each cell of a rater's confusions, from what their accuracy alone predicts. */
const ACCURACY_WEIGHT = 1.5;

const clearPart = (voteShare: number) => 0.05 + 0.9 * voteShare ** 4;

/**
 * For options without an order, and for yes or no. Each true answer has a clear and a hard kind of
 * dialog, as with the subtypes of EBCC (Li, Rubinstein and Cohn 2019), so that raters who err
 * together are not taken for independent witnesses. With few ratings a rater counts as an average
 * one, with more as having an accuracy of their own, and with many as having their own confusions.
 */
export function fitClearAndHard(table: RatingTable, known: KnownAnswers): RaterModel {
  return fitLatentClasses(table, known, {
    kinds: [clearPart, (voteShare) => 1 - clearPart(voteShare)],
    iterations: 30,
    settledAt: 0.003,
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
      (right[rater]! + CROWD_WEIGHT * crowdAccuracy) / (given[rater]! + CROWD_WEIGHT);
    for (let state = 0; state < states; state++) {
      const share = state % levels === row % levels ? accuracy : (1 - accuracy) / (levels - 1);
      counts[row * states + state]! += ACCURACY_WEIGHT * levels * share;
    }
  }
}
