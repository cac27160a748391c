import type { RatingTable } from '../agreement/rating-table.ts';
import { clamp, sum } from '../arithmetic.ts';
import type { KnownAnswers, RaterModel } from './belief.ts';
import { ORDINAL_ERROR_MODEL } from './constants.ts';
import { type Confusions, fitLatentClasses } from './latent-classes.ts';

/** A way to answer: for each true level, the level that is given. */
interface Habit {
  readonly answers: readonly number[];
  /** How common it is taken to be before any rating is seen. */
  readonly share: number;
}

/**
 * For ordered options where each dialog has one right level. A rater is a mix of habits: hitting
 * the level, missing it by a step or two, and giving some answer whatever the dialog.
 */
export function fitOrdinalErrorModel(table: RatingTable, known: KnownAnswers): RaterModel {
  const habits = habitsOn(table.levels.length);
  let crowd = habits.map(({ share }) => share);
  const mixes = Array.from({ length: table.raters.length + 1 }, () => [...crowd]);

  function addPrior({ counts, levels }: Confusions): void {
    const cells = levels * levels;
    const likelihood = new Float64Array(cells);
    const nextCrowd = habits.map(({ share }) => share / (mixes.length + 1));
    mixes.forEach((mix, rater) => {
      const own = counts.subarray(rater * cells, (rater + 1) * cells);
      refineMix(mix, crowd, habits, own, fillLikelihood(likelihood, mix, habits));
      fillLikelihood(likelihood, mix, habits);
      for (let cell = 0; cell < cells; cell++)
        own[cell]! += ORDINAL_ERROR_MODEL.mixPriorWeight * likelihood[cell]!;
      for (let at = 0; at < mix.length; at++) nextCrowd[at]! += mix[at]! / (mixes.length + 1);
    });
    crowd = nextCrowd;
  }

  return fitLatentClasses(table, known, {
    kinds: [() => 1],
    iterations: ORDINAL_ERROR_MODEL.iterations,
    addPrior,
  });
}

function habitsOn(levels: number): Habit[] {
  const all = [...Array(levels).keys()];
  const { errorShares } = ORDINAL_ERROR_MODEL;
  const noError = (errorShares.length - 1) / 2;
  const misses = errorShares.map((share, at) => ({
    answers: all.map((level) => clamp(level + at - noError, 0, levels - 1)),
    share,
  }));
  const guesses = all.map((answer) => ({
    answers: all.map(() => answer),
    share: ORDINAL_ERROR_MODEL.guessShare / levels,
  }));
  return [...misses, ...guesses];
}

/** The probability of each answer at each true level, laid out like one rater's counts. */
function fillLikelihood(
  likelihood: Float64Array,
  mix: readonly number[],
  habits: readonly Habit[],
) {
  likelihood.fill(0);
  for (let at = 0; at < habits.length; at++) {
    const { answers } = habits[at]!;
    for (let level = 0; level < answers.length; level++) {
      likelihood[answers[level]! * answers.length + level]! += mix[at]!;
    }
  }
  return likelihood;
}

/** One step of EM: each rating is shared among the habits that could have given it. */
function refineMix(
  mix: number[],
  crowd: readonly number[],
  habits: readonly Habit[],
  counts: Float64Array,
  likelihood: Float64Array,
): void {
  const ratings = sum(counts);
  for (let at = 0; at < habits.length; at++) {
    const { answers } = habits[at]!;
    let explained = 0;
    for (let level = 0; level < answers.length; level++) {
      const cell = answers[level]! * answers.length + level;
      explained += (counts[cell]! * mix[at]!) / likelihood[cell]!;
    }
    mix[at] =
      (explained + ORDINAL_ERROR_MODEL.crowdPriorWeight * crowd[at]!) /
      (ratings + ORDINAL_ERROR_MODEL.crowdPriorWeight);
  }
}
