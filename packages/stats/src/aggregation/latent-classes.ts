// Dawid and Skene's model: each dialog is in one hidden state, and each rater has a probability
// of each answer in each state. Its variants differ in their states and their priors.

import { type RatingTable, ratingsOf } from '../agreement/rating-table.ts';
import { beliefIn, type KnownAnswers, type RaterModel } from './belief.ts';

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
  /**
   * Judges each rating by the rater's other ratings alone. Otherwise a rater with few ratings
   * confirms themselves.
   */
  readonly leaveOneOut: boolean;
  /** Adds the prior to the counts, in place, so that no rating that was given is impossible. */
  addPrior(confusions: Confusions): void;
}

const RESCALE_EVERY = 16;
const SETTLED = 1e-5;

export function fitLatentClasses(
  table: RatingTable,
  known: KnownAnswers,
  model: LatentClassModel,
): RaterModel {
  const fit = new Fit(table, known, model);
  for (let iteration = 0; iteration < model.iterations; iteration++) {
    fit.estimateRaters();
    if (fit.estimateDialogs() < SETTLED) break;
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
  readonly prior: Float64Array;
  /** For each rater and state, the sum of the counts over the answers. */
  readonly totals: Float64Array;
  /** For each rating, where its states start in the counts and in the totals. */
  readonly countsAt: Int32Array;
  readonly totalsAt: Int32Array;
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
    this.prior = new Float64Array(states);
    this.totals = new Float64Array(raters * states);
    this.countsAt = new Int32Array(table.rater.length);
    this.totalsAt = new Int32Array(table.rater.length);
    for (let at = 0; at < table.rater.length; at++) {
      const rater = table.rater[at]!;
      this.countsAt[at] = (rater * levels + table.level[at]!) * states;
      this.totalsAt[at] = rater * states;
    }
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
    const { posterior, prior, totals, countsAt } = this;
    const { start } = this.table;
    const { counts, raters, levels, states } = this.confusions;
    counts.fill(0);
    prior.fill(this.model.leaveOneOut ? 1 : Number.EPSILON);
    for (let dialog = 0; dialog < start.length - 1; dialog++) {
      const end = start[dialog + 1]!;
      for (let state = 0; state < states; state++) {
        const probability = posterior[dialog * states + state]!;
        prior[state]! += probability;
        for (let at = start[dialog]!; at < end; at++) counts[countsAt[at]! + state]! += probability;
      }
    }
    this.model.addPrior(this.confusions);
    totals.fill(0);
    for (let row = 0; row < raters * levels; row++) {
      const first = Math.floor(row / levels) * states;
      for (let state = 0; state < states; state++)
        totals[first + state]! += counts[row * states + state]!;
    }
  }

  /** Returns how far the posterior of a dialog moved, on average. */
  estimateDialogs(): number {
    const { posterior, prior, totals, countsAt, totalsAt, truth } = this;
    const { start } = this.table;
    const { counts, levels, states } = this.confusions;
    const leftOut = Number(this.model.leaveOneOut);
    const odds = new Float64Array(states);
    let moved = 0;
    for (let dialog = 0, first = 0; dialog < truth.length; dialog++, first += states) {
      const end = start[dialog + 1]!;
      let sum = 0;
      for (let state = 0; state < states; state++) {
        odds[state] = truth[dialog]! < 0 || truth[dialog] === state % levels ? prior[state]! : 0;
        sum += odds[state]!;
      }
      // Products spare a logarithm for each rating, but need rescaling before they underflow.
      for (let from = start[dialog]!; from < end; from += RESCALE_EVERY) {
        const to = Math.min(end, from + RESCALE_EVERY);
        const scale = 1 / sum;
        sum = 0;
        for (let state = 0; state < states; state++) {
          const own = leftOut * posterior[first + state]!;
          let above = odds[state]! * scale;
          let below = 1;
          for (let at = from; at < to; at++) {
            above *= counts[countsAt[at]! + state]! - own;
            below *= totals[totalsAt[at]! + state]! - own;
          }
          odds[state] = above / below;
          sum += odds[state]!;
        }
      }
      for (let state = 0; state < states; state++) {
        const probability = odds[state]! / sum;
        moved += Math.abs(probability - posterior[first + state]!);
        posterior[first + state] = probability;
      }
    }
    return moved / truth.length;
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
      const share =
        counts[(rater * levels + level) * states + state]! / this.totals[rater * states + state]!;
      probability += this.posterior[dialog * states + state]! * share;
    }
    return probability;
  }
}
