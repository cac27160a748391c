import { sumOf } from '@dialometer/core/collections';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import type { RatedCorpus } from '../learner.ts';
import {
  addScaled,
  cholesky,
  gram,
  type Matrix,
  multiply,
  multiplyTransposed,
  rowOf,
  solveCholesky,
  zeroMatrix,
} from '../numerics/linear-algebra.ts';
import { EXPERTS } from './hyperparameters.ts';
import { COLUMNS, positionsOf } from './signals/columns.ts';
import {
  correlation,
  type Moments,
  momentsOf,
  standardiser,
  systemProfiles,
} from './standardise.ts';

/**
 * Weights on standardised signals. The two differ: of one system's dialogs the repetitive ones are
 * the worst, while the best systems are those that take up what the user said.
 */
export interface SignalWeights {
  /** What tells the dialogs of one system apart. */
  readonly within: readonly number[];
  /** What tells systems apart, by their profiles. */
  readonly between: readonly number[];
  /** Of the score that they give with the ratings. */
  readonly correlation: number;
}

/** The weights fitted on one rated corpus. Its moments describe the kind of corpus. */
export interface Expert extends SignalWeights, Moments {
  readonly name: string;
  readonly labels: number;
}

const DEFAULT_WEIGHTS = COLUMNS.map(({ defaultWeight }) => defaultWeight / 100);

/** Where no expert is near, only the signals that mean the same in any kind of dialog count. */
const GENERAL_WEIGHTS = DEFAULT_WEIGHTS.map((weight, j) => (COLUMNS[j]!.isGeneral ? weight : 0));
const FALLBACK: SignalWeights = {
  within: GENERAL_WEIGHTS,
  between: GENERAL_WEIGHTS,
  correlation: EXPERTS.fallbackCorrelation,
};

/**
 * Undefined where the ratings do not vary, so that there is nothing to learn. With `keepSigns`, a
 * weight that contradicts its signal's default becomes 0: an expert for strangers' corpora must not
 * pass on a quirk of its own, such as tasks where giving up is the right answer.
 */
export function fitExpert(
  { name, examples }: RatedCorpus,
  { keepSigns = false } = {},
): Expert | undefined {
  const ratings = examples.map(({ rating }) => rating);
  if (ratings.every((rating) => rating === ratings[0])) return undefined;
  const [centre, spread] = [mean(ratings), standardDeviation(ratings)];
  const targets = ratings.map((rating) => (rating - centre) / spread);

  const moments = momentsOf(examples, 0, COLUMNS.length);
  const standardise = standardiser(moments);
  const profiles = systemProfiles(examples, moments);
  const within = zeroMatrix(examples.length, COLUMNS.length);
  const between = zeroMatrix(examples.length, COLUMNS.length);
  for (const [row, example] of examples.entries()) {
    rowOf(between, row).set(profiles.get(example.system)!);
    rowOf(within, row).set(standardise(example));
    addScaled(rowOf(within, row), -1, rowOf(between, row));
  }
  const weightsFor = (rows: Matrix) =>
    ridgeTowardsDefaults(rows, targets).map((weight, j) =>
      keepSigns && weight * DEFAULT_WEIGHTS[j]! < 0 ? 0 : weight,
    );
  const weights = { within: weightsFor(within), between: weightsFor(between) };
  const scores = multiply(within, weights.within);
  addScaled(scores, 1, multiply(between, weights.between));
  return {
    name,
    labels: examples.length,
    correlation: correlation([...scores], targets),
    ...moments,
    ...weights,
  };
}

function ridgeTowardsDefaults(rows: Matrix, targets: readonly number[]): number[] {
  const ridge = EXPERTS.ridge * rows.rows;
  const precision = gram(rows);
  for (let j = 0; j < rows.columns; j++) precision.data[j * rows.columns + j]! += ridge;
  const products = multiplyTransposed(rows, targets);
  addScaled(products, ridge, DEFAULT_WEIGHTS);
  return [...solveCholesky(cholesky(precision), products)];
}

/** The experts' weights, averaged with most weight on those from corpora like this one. */
export function blendExperts(experts: readonly Expert[], corpus: Moments): SignalWeights {
  const members = [
    { weights: FALLBACK, share: EXPERTS.fallbackWeight },
    ...experts.map((expert) => {
      const reliability = expert.labels / (expert.labels + EXPERTS.halfWeightLabels);
      const weights = { ...expert, correlation: EXPERTS.transfer * expert.correlation };
      return { weights, share: reliability * resemblance(expert, corpus) };
    }),
  ];
  const total = sumOf(members, ({ share }) => share);
  const average = (figure: (weights: SignalWeights) => number) =>
    sumOf(members, ({ weights, share }) => share * figure(weights)) / total;
  return {
    within: COLUMNS.map((_, j) => average(({ within }) => within[j]!)),
    between: COLUMNS.map((_, j) => average(({ between }) => between[j]!)),
    correlation: average((weights) => weights.correlation),
  };
}

const at = positionsOf(COLUMNS.map(({ name }) => name));
/**
 * These two, both logarithms, change what the other signals mean: long replies reuse phrases
 * however good they are, and an agent's work is done outside its text.
 */
const KIND = [at['system.length']!, at.toolTurns!];

/** 1 for corpora that are alike, and near 0 for corpora of different kinds. */
function resemblance(first: Moments, second: Moments): number {
  const kindGap = sumOf(KIND, (j) => ((first.means[j] ?? 0) - (second.means[j] ?? 0)) ** 2);
  return Math.exp(-distance(first, second) / EXPERTS.bandwidth - kindGap / EXPERTS.kindBandwidth);
}

/** From 0, where every signal has the same mean in both corpora, to 1. */
function distance(first: Moments, second: Moments): number {
  const gaps = COLUMNS.flatMap((_, j) => {
    const [a, b] = [first.means[j] ?? null, second.means[j] ?? null];
    if (a === null || b === null) return a === b ? [] : 1;
    const whole = (a - b) ** 2 + first.spreads[j]! ** 2 + second.spreads[j]! ** 2;
    return whole > 0 ? (a - b) ** 2 / whole : [];
  });
  return gaps.length > 0 ? mean(gaps) : 1;
}
