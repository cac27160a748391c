import {
  levelShares,
  type RatingTable,
  ratingsByRater,
  ratingsOf,
  valuesOf,
} from '../agreement/rating-table.ts';
import { sum } from '../arithmetic.ts';
import { MACE } from './constants.ts';

/** Each rating takes time for every pair of answers, so longer scales are coarsened. */
const MOST_BINS = 7;

/** Gets the probability of a rating if its rater looked at the dialog, and if they did not. */
type OnRating = (rater: number, attentive: number, habitual: number) => void;

/**
 * Predicts each rating from the other ratings of its dialog. Honest raters share one confusion
 * matrix, and the others answer from habit, as in MACE (Hovy et al. 2013).
 */
export class Mace {
  readonly bins: number;
  /** For each rating, its coarsened answer. */
  readonly answers: Int32Array;
  /** For each rater, how often they gave each answer. */
  readonly #habits: Float64Array;
  /** For each rating, its probability given only the rater's other answers. */
  readonly #habitual: Float64Array;
  /** For each dialog, the probability that it deserves each answer. */
  readonly #posterior: Float64Array;

  constructor(
    readonly table: RatingTable,
    readonly trusted: Uint8Array,
  ) {
    const { start, rater, raters, dialogs } = table;
    const bins = Math.min(MOST_BINS, table.levels.length);
    const binOf = binsOf(table, bins);
    const bin = table.level.map((level) => binOf[level]!);
    const habits = new Float64Array((raters.length + 1) * bins);
    const given = ratingsByRater(table);
    const posterior = new Float64Array(dialogs.length * bins);
    for (let dialog = 0; dialog < dialogs.length; dialog++) {
      for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
        habits[rater[at]! * bins + bin[at]!]!++;
        posterior[dialog * bins + bin[at]!]! += 1 / ratingsOf(table, dialog);
      }
    }
    this.#habitual = new Float64Array(bin.length).map(
      (_, at) =>
        (habits[rater[at]! * bins + bin[at]!]! - 1 + MACE.answerPseudocount) /
        (given[rater[at]!]! - 1 + MACE.answerPseudocount * bins),
    );
    this.bins = bins;
    this.answers = bin;
    this.#habits = habits;
    this.#posterior = posterior;
  }

  /** One step of EM, given the probability that each rater is honest. */
  step(honesty: readonly number[], onRating: OnRating): void {
    const { bins, trusted } = this;
    const { start, rater } = this.table;
    const [bin, habits, habitual] = [this.answers, this.#habits, this.#habitual];
    const weights = new Float64Array(bin.length).map(
      (_, at) => trusted[at]! * honesty[rater[at]!]!,
    );
    const { prior, confusion, crowd } = this.#fitCrowd(weights);
    const likelihood = (at: number, truth: number) =>
      weights[at]! * confusion[truth * bins + bin[at]!]! + (1 - weights[at]!) * habitual[at]!;
    const odds = new Float64Array(bins);
    const without = new Float64Array(bins);

    for (let dialog = 0; dialog < start.length - 1; dialog++) {
      const [from, to] = [start[dialog]!, start[dialog + 1]!];
      let trustedRatings = 0;
      odds.set(prior);
      for (let at = from; at < to; at++) {
        for (let truth = 0; truth < bins; truth++) odds[truth]! *= likelihood(at, truth);
        normalise(odds);
        trustedRatings += trusted[at]!;
      }
      this.#posterior.set(odds, dialog * bins);

      for (let at = from; at < to; at++) {
        if (trustedRatings === trusted[at]) continue;
        for (let truth = 0; truth < bins; truth++)
          without[truth] = odds[truth]! / likelihood(at, truth);
        let all = 0;
        let given = 0;
        for (let answer = 0; answer < bins; answer++) {
          let predicted = 0;
          for (let truth = 0; truth < bins; truth++)
            predicted += without[truth]! * confusion[truth * bins + answer]!;
          const own = habits[rater[at]! * bins + answer]! - Number(answer === bin[at]);
          const tilted = predicted * (own / crowd[answer]! + MACE.crowdPriorWeight);
          all += tilted;
          if (answer === bin[at]) given = tilted;
        }
        onRating(rater[at]!, given / all, habitual[at]!);
      }
    }
  }

  /** What dialogs deserve, what honest raters answer to that, and what they answer overall. */
  #fitCrowd(weights: Float64Array) {
    const { bins } = this;
    const { start } = this.table;
    const bin = this.answers;
    const prior = new Float64Array(bins).fill(0.5);
    const confusion = new Float64Array(bins * bins).fill(MACE.confusionPseudocount);
    for (let dialog = 0; dialog < start.length - 1; dialog++) {
      // A lone rating agrees with itself, which would make the crowd look better than it is.
      if (ratingsOf(this.table, dialog) < 2) continue;
      for (let truth = 0; truth < bins; truth++) {
        const probability = this.#posterior[dialog * bins + truth]!;
        prior[truth]! += probability;
        for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
          confusion[truth * bins + bin[at]!]! += weights[at]! * probability;
        }
      }
    }
    normalise(prior);
    const crowd = new Float64Array(bins);
    for (let truth = 0; truth < bins; truth++) {
      const row = confusion.subarray(truth * bins, (truth + 1) * bins);
      normalise(row);
      for (let answer = 0; answer < bins; answer++) crowd[answer]! += prior[truth]! * row[answer]!;
    }
    return { prior, confusion, crowd };
  }
}

/** For each level its bin: equal parts of an ordered scale, or else the rare options together. */
function binsOf(table: RatingTable, bins: number): ArrayLike<number> {
  const levels = [...table.levels.keys()];
  if (levels.length === bins) return levels;
  if (table.question.type === 'nominal') {
    const shares = levelShares(table);
    const common = levels.toSorted((a, b) => shares[b]! - shares[a]!).slice(0, bins - 1);
    return levels.map((level) => common.indexOf(level) + 1);
  }
  const values = valuesOf(table);
  const width = (values.at(-1)! - values[0]!) / bins;
  return values.map((value) => Math.min(bins - 1, Math.floor((value - values[0]!) / width)));
}

function normalise(shares: Float64Array): void {
  const total = sum(shares);
  for (let at = 0; at < shares.length; at++) shares[at]! /= total;
}
