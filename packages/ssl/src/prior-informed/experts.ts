import { sumOf } from '@dialometer/core/collections';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import type { RatedCorpus } from '../learner.ts';
import {
  addScaled,
  cholesky,
  gram,
  type Matrix,
  multiplyTransposed,
  rowOf,
  solveCholesky,
  zeroMatrix,
} from '../numerics/linear-algebra.ts';
import { EXPERTS } from './hyperparameters.ts';
import { COLUMNS } from './signals/columns.ts';
import { type Moments, momentsOf, standardiser, systemProfiles } from './standardise.ts';

/**
 * Weights on standardised signals. The two differ: of one system's dialogs the repetitive ones are
 * the worst, while the best systems are those that take up what the user said.
 */
export interface SignalWeights {
  /** What tells the dialogs of one system apart. */
  readonly within: readonly number[];
  /** What tells systems apart, by their profiles. */
  readonly between: readonly number[];
}

/** The weights fitted on one rated corpus. Its moments describe the kind of corpus. */
export interface Expert extends SignalWeights, Moments {
  readonly name: string;
  readonly labels: number;
}

/** The weights before any corpus is seen, and all there is for signals that no corpus has. */
const DEFAULT_WEIGHTS = COLUMNS.map(({ defaultWeight }) => defaultWeight / 100);

/** Undefined where the ratings do not vary, so that there is nothing to learn. */
export function fitExpert({ name, examples }: RatedCorpus): Expert | undefined {
  const ratings = examples.map(({ rating }) => rating);
  if (ratings.every((rating) => rating === ratings[0])) return undefined;
  const [centre, spread] = [mean(ratings), standardDeviation(ratings)];
  const targets = ratings.map((rating) => (rating - centre) / spread);

  const moments = momentsOf(examples, COLUMNS.length);
  const standardise = standardiser(moments);
  const profiles = systemProfiles(examples, moments);
  const within = zeroMatrix(examples.length, COLUMNS.length);
  const between = zeroMatrix(examples.length, COLUMNS.length);
  for (const [row, example] of examples.entries()) {
    rowOf(between, row).set(profiles.get(example.system)!);
    rowOf(within, row).set(standardise(example));
    addScaled(rowOf(within, row), -1, rowOf(between, row));
  }
  return {
    name,
    labels: examples.length,
    ...moments,
    within: ridgeTowardsDefaults(within, targets),
    between: ridgeTowardsDefaults(between, targets),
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
  const members: { weights: SignalWeights; share: number }[] = experts.map((expert) => {
    const reliability = expert.labels / (expert.labels + EXPERTS.halfWeightLabels);
    return {
      weights: expert,
      share: reliability * Math.exp(-distance(expert, corpus) / EXPERTS.bandwidth),
    };
  });
  members.push({
    weights: { within: DEFAULT_WEIGHTS, between: DEFAULT_WEIGHTS },
    share: EXPERTS.defaultsWeight,
  });
  const total = sumOf(members, ({ share }) => share);
  const blend = (part: keyof SignalWeights) =>
    DEFAULT_WEIGHTS.map(
      (_, j) => sumOf(members, ({ weights, share }) => share * weights[part][j]!) / total,
    );
  return { within: blend('within'), between: blend('between') };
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
