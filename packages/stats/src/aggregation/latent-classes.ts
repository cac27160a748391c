// Dawid and Skene's model: each dialog is in one hidden state, and each rater has a probability
// of each answer in each state. Its variants differ in their states and their priors.

import { type RatingTable, ratingsOf } from '../agreement/rating-table.ts';
import { beliefIn, type KnownAnswers, type RaterModel } from './belief.ts';
import { LATENT_CLASSES } from './constants.ts';

/**
 * How often each rater gave each answer in each state, at `(rater * levels + answer) * states +
 * state`. A state's true level is `state % levels`. The last rater stands for all unknown ones.
 */
export interface Confusions {
  readonly raters: number;
  readonly levels: number;
  readonly states: number;
  readonly counts: Float64Array;
}

export interface LatentClassModel {
  /** For each kind of dialog, the part that it starts with of a level that has this vote share. */
  readonly kinds: readonly ((voteShare: number) => number)[];
  readonly iterations: number;
  /** Stops early once a dialog's posterior moves less than this, on average. */
  readonly tolerance?: number;
  /**
   * Plain maximum likelihood, as published. Otherwise two things change. Each rating is weighed by
   * the rater's other ratings alone, lest a rater with few ratings confirm themselves. And a dialog
   * is expected to be like its raters' other dialogs, lest those who rated the better system be
   * taken for lenient.
   */
  readonly classic?: boolean;
  /** Adds the prior to the counts, in place, so that no rating that was given is impossible. */
  addPrior(confusions: Confusions): void;
}

const RESCALE_EVERY = 16;

const MOST_CONFUSIONS = 10_000_000;

/** Confusions take memory for every rater and pair of options. */
export function confusionsFit({ raters, levels }: RatingTable): boolean {
  return raters.length * levels.length ** 2 <= MOST_CONFUSIONS;
}

export function fitLatentClasses(
  table: RatingTable,
  known: KnownAnswers,
  model: LatentClassModel,
): RaterModel {
  const fit = new Fit(table, known, model);
  for (let iteration = 0; iteration < model.iterations; iteration++) {
    fit.estimateRaters();
    if (fit.estimateDialogs() < (model.tolerance ?? 0)) break;
  }
  return {
    beliefs: (dialog) => beliefIn(fit.distributionOf(dialog), table),
    predict: (dialog, rater, level) => fit.predict(dialog, rater, level),
  };
}

class Fit {
  readonly confusions: Confusions;
  /** For each dialog, the probability of each state. */
  readonly posterior: Float64Array;
  /** For each rater, the share of their dialogs that are in each state. */
  readonly mixes: Float64Array;
  /** For each rater and state, the sum of the counts over the answers. */
  readonly totals: Float64Array;
  /** For each rating, where its states start in the counts. */
  readonly countsAt: Int32Array;
  /** For each dialog, its true level, or -1. */
  readonly truth: Int32Array;

  constructor(
    readonly table: RatingTable,
    known: KnownAnswers,
    readonly model: LatentClassModel,
  ) {
    const levels = table.levels.length;
    const states = levels * model.kinds.length;
    const raters = table.raters.length + 1;
    this.confusions = {
      raters,
      levels,
      states,
      counts: new Float64Array(raters * levels * states),
    };
    this.posterior = new Float64Array(table.dialogs.length * states);
    this.mixes = new Float64Array(raters * states);
    this.totals = new Float64Array(raters * states);
    this.countsAt = table.rater.map((rater, at) => (rater * levels + table.level[at]!) * states);
    this.truth = new Int32Array(table.dialogs.length).fill(-1);
    for (const [dialog, answer] of known) this.truth[dialog] = table.levels.indexOf(answer);
    this.startFromVotes();
  }

  private startFromVotes(): void {
    const { table, posterior, truth, model } = this;
    const { levels, states } = this.confusions;
    for (let dialog = 0, first = 0; dialog < truth.length; dialog++, first += states) {
      if (truth[dialog]! >= 0) posterior[first + truth[dialog]!] = 1;
      else {
        const vote = 1 / ratingsOf(table, dialog);
        for (let at = table.start[dialog]!; at < table.start[dialog + 1]!; at++) {
          posterior[first + table.level[at]!]! += vote;
        }
      }
      // Backwards, since the first kind's places hold the shares until they are overwritten.
      for (let state = states - 1; state >= 0; state--) {
        const share = posterior[first + (state % levels)]!;
        posterior[first + state] = share && share * model.kinds[Math.floor(state / levels)]!(share);
      }
    }
  }

  estimateRaters(): void {
    const { posterior, countsAt, model } = this;
    const { start, dialogs } = this.table;
    const { counts, states } = this.confusions;
    const corpus = new Float64Array(states).fill(model.classic ? Number.EPSILON : 1);
    counts.fill(0);
    for (let dialog = 0; dialog < dialogs.length; dialog++) {
      const end = start[dialog + 1]!;
      for (let state = 0; state < states; state++) {
        const probability = posterior[dialog * states + state]!;
        corpus[state]! += probability;
        for (let at = start[dialog]!; at < end; at++) counts[countsAt[at]! + state]! += probability;
      }
    }
    this.estimateMixes(corpus.map((count) => count / dialogs.length));
    model.addPrior(this.confusions);
    sumOverAnswers(this.confusions, this.totals);
  }

  private estimateMixes(corpus: Float64Array): void {
    const { mixes } = this;
    const { states } = this.confusions;
    if (this.model.classic) mixes.fill(0);
    else sumOverAnswers(this.confusions, mixes);
    for (let first = 0; first < mixes.length; first += states) {
      let dialogs = LATENT_CLASSES.corpusPriorWeight;
      for (let state = 0; state < states; state++) dialogs += mixes[first + state]!;
      for (let state = 0; state < states; state++) {
        mixes[first + state] =
          (mixes[first + state]! + LATENT_CLASSES.corpusPriorWeight * corpus[state]!) / dialogs;
      }
    }
  }

  /** Returns how far the posterior of a dialog moved, on average. */
  estimateDialogs(): number {
    const { posterior, truth } = this;
    const { levels, states } = this.confusions;
    const odds = new Float64Array(states);
    let moved = 0;
    for (let dialog = 0, first = 0; dialog < truth.length; dialog++, first += states) {
      if (ratingsOf(this.table, dialog) === 0) continue;
      for (let state = 0; state < states; state++) {
        odds[state] = truth[dialog]! < 0 || truth[dialog] === state % levels ? 1 : 0;
      }
      const sum = this.weighRatings(dialog, odds);
      for (let state = 0; state < states; state++) {
        const probability = odds[state]! / sum;
        moved += Math.abs(probability - posterior[first + state]!);
        posterior[first + state] = probability;
      }
    }
    return moved / truth.length;
  }

  /** Multiplies the odds by each state's prior and likelihood, and returns their sum. */
  private weighRatings(dialog: number, odds: Float64Array): number {
    const { posterior, mixes, totals, countsAt } = this;
    const { start, rater } = this.table;
    const { counts, states } = this.confusions;
    const leftOut = this.model.classic ? 0 : 1;
    const [begin, end] = [start[dialog]!, start[dialog + 1]!];
    let sum = 1;
    // Products spare a logarithm for each rating, but need rescaling before they underflow.
    for (let from = begin; from < end; from += RESCALE_EVERY) {
      const to = Math.min(end, from + RESCALE_EVERY);
      const scale = 1 / sum;
      sum = 0;
      for (let state = 0; state < states; state++) {
        const own = leftOut * posterior[dialog * states + state]!;
        let above = odds[state]! * scale;
        let below = 1;
        let prior = 0;
        for (let at = from; at < to; at++) {
          const cell = rater[at]! * states + state;
          above *= counts[countsAt[at]! + state]! - own;
          below *= totals[cell]! - own;
          prior += mixes[cell]!;
        }
        odds[state] = ((from === begin ? prior : 1) * above) / below;
        sum += odds[state]!;
      }
    }
    return sum;
  }

  distributionOf(dialog: number): number[] {
    const { levels, states } = this.confusions;
    const distribution = this.table.levels.map(() => 0);
    for (let state = 0; state < states; state++) {
      distribution[state % levels]! += this.posterior[dialog * states + state]!;
    }
    return distribution;
  }

  predict(dialog: number, rater: number, level: number): number {
    const { counts, levels, states } = this.confusions;
    let probability = 0;
    for (let state = 0; state < states; state++) {
      const count = counts[(rater * levels + level) * states + state]!;
      const share = count / this.totals[rater * states + state]!;
      probability += this.posterior[dialog * states + state]! * share;
    }
    return probability;
  }
}

function sumOverAnswers({ counts, raters, levels, states }: Confusions, sums: Float64Array): void {
  sums.fill(0);
  for (let row = 0; row < raters * levels; row++) {
    const first = Math.floor(row / levels) * states;
    for (let state = 0; state < states; state++)
      sums[first + state]! += counts[row * states + state]!;
  }
}
