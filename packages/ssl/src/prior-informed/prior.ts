// Everything that can be learnt about a corpus without one label of its own.

import { valueOrNull } from '@dialometer/core/statistic';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import { pearson } from '@dialometer/stats/pearson';
import type { Example } from '../learner.ts';
import { blendExperts, type Expert } from './experts.ts';
import { PRIOR } from './hyperparameters.ts';
import { type LinearScorer, scoresOf } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { type Moments, momentsOf, spreadOf, standardiser, systemProfiles } from './standardise.ts';
import { Vocabulary } from './vocabulary.ts';

export interface Prior {
  /** The prior score. Its scores have a standard deviation of 1, unless all dialogs are alike. */
  readonly scorer: LinearScorer;
  readonly vocabulary: Vocabulary;
  readonly profiles: ReadonlyMap<string, Float64Array>;
  /** A few dialogs that stand for the whole corpus. */
  readonly crossSection: readonly Example[];
}

/** Enough to know the mean probability of a corpus to about half a point. */
const CROSS_SECTION = 500;

export function priorOf(
  examples: readonly Example[],
  importedScores: number,
  experts: readonly Expert[],
): Prior {
  const moments = momentsOf(examples, COLUMNS.length + importedScores);
  const profiles = systemProfiles(examples, moments);
  const vocabulary = new Vocabulary(examples);
  const byExperts = expertScorer(experts, moments, profiles);
  const guesses = standardScores(scoresOf(byExperts, examples));

  // Words and imported scores that go with the experts' guess probably go with the rating. This
  // finds a corpus's own signs of trouble, in any language, and which way a score points.
  const extended = {
    ...scaled(byExperts, guesses.factor),
    terms: vocabulary.terms,
    termWeights: wordingWeights(vocabulary, examples, guesses.scores),
  };
  for (let column = COLUMNS.length; column < moments.means.length; column++) {
    const standardise = standardiser(moments);
    const values = examples.map((example) => standardise(example)[column]!);
    extended.weights[column] =
      (PRIOR.outsideScoreWeight * correlation(values, guesses.scores)) / importedScores;
  }
  const { scores, factor } = standardScores(scoresOf(extended, examples));
  const crossSection = evenlySpaced(scores, CROSS_SECTION).map((row) => examples[row]!);
  return { scorer: scaled(extended, factor), vocabulary, profiles, crossSection };
}

/** The positions of up to `most` scores, at equal steps in rank. */
function evenlySpaced(scores: readonly number[], most: number): number[] {
  const order = [...scores.keys()].sort((a, b) => scores[a]! - scores[b]!);
  const length = Math.min(most, order.length);
  return Array.from({ length }, (_, k) => order[Math.floor(((k + 0.5) * order.length) / length)]!);
}

function expertScorer(
  experts: readonly Expert[],
  moments: Moments,
  profiles: Prior['profiles'],
): LinearScorer {
  const { within, between } = blendExperts(experts, moments);
  // The dialog's own signals already carry its system's profile once, at the weights `within`.
  const extra = between.map((weight, column) => PRIOR.profileWeight * weight - within[column]!);
  return {
    moments,
    weights: moments.means.map((_, column) => within[column] ?? 0),
    terms: [],
    termWeights: [],
    systems: Array.from(profiles, ([system, profile]) => [system, dot(extra, profile)]),
    users: [],
  };
}

/** Gives each dialog the guesses of the others, weighted by how alike their wording is. */
function wordingWeights(vocabulary: Vocabulary, examples: readonly Example[], guesses: number[]) {
  const sums = new Float64Array(vocabulary.terms.length);
  for (const [row, example] of examples.entries()) {
    vocabulary.visit(example, (index, value) => {
      sums[index]! += value * guesses[row]!;
    });
  }
  const fromOthers = examples.map((example, row) => {
    let sum = 0;
    vocabulary.visit(example, (index, value) => {
      sum += value * (sums[index]! - value * guesses[row]!);
    });
    return sum;
  });
  const weight = PRIOR.wordingWeight * Math.max(0, correlation(fromOthers, guesses));
  const { factor } = standardScores(fromOthers);
  return Array.from(sums, (sum, index) => weight * factor * sum * vocabulary.idf[index]!);
}

function correlation(first: number[], second: number[]): number {
  return valueOrNull(pearson(first, second)) ?? 0;
}

function standardScores(raw: number[]) {
  const centre = mean(raw);
  const factor = 1 / (spreadOf(raw) ?? Infinity);
  return { scores: raw.map((score) => (score - centre) * factor), factor };
}

function scaled(scorer: LinearScorer, factor: number) {
  return {
    ...scorer,
    weights: scorer.weights.map((weight) => weight * factor),
    termWeights: scorer.termWeights.map((weight) => weight * factor),
    systems: scorer.systems.map(([system, offset]) => [system, offset * factor] as const),
  };
}
