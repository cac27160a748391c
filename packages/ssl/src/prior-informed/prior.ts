// What can be learnt about a corpus from its dialogs alone.

import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import type { Example } from '../learner.ts';
import { blendExperts, type Expert, type SignalWeights } from './experts.ts';
import { PRIOR } from './hyperparameters.ts';
import { byFactor, type LinearScorer, linearScore, weightedSum } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import {
  correlation,
  type Moments,
  momentsOf,
  spreadOf,
  systemProfiles,
  userProfiles,
} from './standardise.ts';
import { Vocabulary } from './vocabulary.ts';

export interface Prior {
  /** The prior score: of mean 0, and of standard deviation 1 unless all dialogs are alike. */
  readonly scorer: LinearScorer;
  /** How well it is expected to correlate with the ratings. */
  readonly correlation: number;
  readonly vocabulary: Vocabulary;
  readonly profiles: ReadonlyMap<string, Float64Array>;
  readonly userProfiles: ReadonlyMap<string | undefined, Float64Array>;
  /** A few dialogs that stand for the whole corpus. */
  readonly crossSection: readonly Example[];
}

/** Enough to know the mean probability of a corpus to about half a point. */
const CROSS_SECTION = 500;

/** `sample` is a fair one. The `scored` dialogs only add to what is known of the outside scores. */
export function priorOf(
  sample: readonly Example[],
  scored: readonly Example[],
  outsideScores: number,
  experts: readonly Expert[],
): Prior {
  const signals = momentsOf(sample, 0, COLUMNS.length);
  const outside = momentsOf([...sample, ...scored], COLUMNS.length, outsideScores);
  const moments = {
    means: [...signals.means, ...outside.means],
    spreads: [...signals.spreads, ...outside.spreads],
  };
  const profiles = systemProfiles(sample, signals);
  const vocabulary = new Vocabulary(sample);
  const blend = blendExperts(experts, signals);
  const bySignals = signalScorer(blend, moments, profiles);
  const bySignalsAlone = standardScores(sample.map(linearScore(bySignals)));

  // Words that go with the experts' score probably go with the rating. This finds a corpus's own
  // signs of trouble, in any language.
  const extended = {
    ...weightedSum([[bySignalsAlone.factor, bySignals]]),
    terms: vocabulary.terms,
    termWeights: wordingWeights(vocabulary, sample, bySignalsAlone.scores),
  };
  const { scores, centre, factor } = standardScores(sample.map(linearScore(extended)));
  return {
    scorer: weightedSum([[factor, { ...extended, offset: -centre }]]),
    correlation: blend.correlation,
    vocabulary,
    profiles,
    userProfiles: userProfiles(sample, signals),
    crossSection: evenlySpaced(scores, CROSS_SECTION).map((row) => sample[row]!),
  };
}

/** The positions of up to `most` scores, at equal steps in rank. */
function evenlySpaced(scores: readonly number[], most: number): number[] {
  const order = [...scores.keys()].sort((a, b) => scores[a]! - scores[b]!);
  const length = Math.min(most, order.length);
  return Array.from({ length }, (_, k) => order[Math.floor(((k + 0.5) * order.length) / length)]!);
}

function signalScorer(
  { within, between }: SignalWeights,
  moments: Moments,
  profiles: Prior['profiles'],
): LinearScorer {
  // The dialog's own signals already carry its system's profile once, at the weights `within`.
  const extra = between.map((weight, column) => PRIOR.profileWeight * weight - within[column]!);
  return {
    moments,
    offset: 0,
    weights: moments.means.map((_, column) => within[column] ?? 0),
    terms: [],
    termWeights: [],
    systems: Array.from(profiles, ([system, profile]) => [system, dot(extra, profile)]),
    effects: byFactor(() => []),
  };
}

/** Gives each dialog the scores of the others, weighted by how alike their wording is. */
function wordingWeights(vocabulary: Vocabulary, examples: readonly Example[], scores: number[]) {
  const sums = new Float64Array(vocabulary.terms.length);
  for (const [row, example] of examples.entries()) {
    vocabulary.visit(example, (index, value) => {
      sums[index]! += value * scores[row]!;
    });
  }
  const fromOthers = examples.map((example, row) => {
    let sum = 0;
    vocabulary.visit(example, (index, value) => {
      sum += value * (sums[index]! - value * scores[row]!);
    });
    return sum;
  });
  const weight = PRIOR.wordingWeight * Math.max(0, correlation(fromOthers, scores));
  const { factor } = standardScores(fromOthers);
  return Array.from(sums, (sum, index) => weight * factor * sum * vocabulary.idf[index]!);
}

function standardScores(raw: number[]) {
  const centre = mean(raw);
  const factor = 1 / (spreadOf(raw) ?? Infinity);
  return { scores: raw.map((score) => (score - centre) * factor), centre, factor };
}
