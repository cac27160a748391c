import {
  keepRatings,
  type RatingTable,
  ratingsByRater,
  ratingsOf,
} from '../agreement/rating-table.ts';
import { dot, sum } from '../arithmetic.ts';
import type { Belief, Beliefs, KnownAnswers } from './belief.ts';
import { MODEL_CHOICE } from './constants.ts';
import { confusionsFit } from './latent-classes.ts';
import { fitOrdinalErrorModel } from './ordinal-error-model.ts';
import { mean, votes } from './plain.ts';
import { fitSubtypeModel } from './subtype-model.ts';
import { fitWeightedMean } from './weighted-mean.ts';

/**
 * The default: a model of the raters that suits the question. Where there is nothing to weigh,
 * the ratings stand as they are.
 */
export function automatic(table: RatingTable, known: KnownAnswers): Beliefs {
  const plain = table.question.type === 'nominal' ? votes(table) : mean(table);
  const canWeigh = weighableDialogs(table);
  const model = canWeigh.includes(true) && modelFor(table, known);
  if (!model) return plain;
  return (dialog) =>
    canWeigh[dialog] ? respectUnanimity(model.beliefs(dialog), table, dialog) : plain(dialog);
}

/** Those with several ratings, one of them by a known rater who has a record to go by. */
function weighableDialogs(table: RatingTable): boolean[] {
  const { start, rater, raters } = table;
  const given = ratingsByRater(table);
  return table.dialogs.map((_, dialog) => {
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
      const hasRecord =
        rater[at]! < raters.length && given[rater[at]!]! >= MODEL_CHOICE.fewestRatings;
      if (hasRecord) return ratingsOf(table, dialog) > 1;
    }
    return false;
  });
}

/** Unanimous raters are never overruled, but a model's doubt stays and makes the label unsure. */
function respectUnanimity(belief: Belief, table: RatingTable, dialog: number): Belief {
  const { start, level, levels } = table;
  const given = level[start[dialog]!]!;
  for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
    if (level[at] !== given) return belief;
  }
  const { distribution, expected, standardError } = belief;
  const doubts = distribution !== undefined && distribution[given]! <= 0.5;
  return {
    expected: expected === undefined ? undefined : Number(levels[given]),
    distribution: doubts
      ? distribution.map((share, at) => (share + Number(at === given)) / 2)
      : distribution,
    standardError,
  };
}

function modelFor(table: RatingTable, known: KnownAnswers) {
  const { question, levels } = table;
  if (question.type === 'interval') return fitWeightedMean(table, known);
  const fits = confusionsFit(table);
  if (question.type === 'nominal' || levels.length === 2)
    return fits && fitSubtypeModel(table, known);
  const fit = fits && hasRightLevels(table, known) ? fitOrdinalErrorModel : fitWeightedMean;
  return fit(table, known);
}

/**
 * Whether each dialog has one right level, which raters hit or miss, and not a place anywhere on
 * the scale. Both models are fitted without some ratings, and asked to predict them.
 */
function hasRightLevels(table: RatingTable, known: KnownAnswers): boolean {
  const { start, rater, level } = table;
  // One rating of every other dialog, from each position in turn.
  const heldOut = new Map<number, number>();
  for (let dialog = 0; dialog < table.dialogs.length; dialog += 2) {
    const ratings = ratingsOf(table, dialog);
    if (ratings > 1) heldOut.set(start[dialog]! + ((dialog / 2) % ratings), dialog);
  }
  const rest = keepRatings(table, (at) => !heldOut.has(at));
  const models = [fitOrdinalErrorModel(rest, known), fitWeightedMean(rest, known)];
  const gains = [...heldOut].map(([at, dialog]) => {
    const [discrete, continuous] = models.map((model) =>
      model.predict(dialog, rater[at]!, level[at]!),
    );
    return Math.log(
      (discrete! + MODEL_CHOICE.probabilityFloor) / (continuous! + MODEL_CHOICE.probabilityFloor),
    );
  });
  const margin = MODEL_CHOICE.standardErrors * Math.sqrt(dot(gains, gains));
  return sum(gains) - margin > MODEL_CHOICE.leastGain * gains.length;
}
