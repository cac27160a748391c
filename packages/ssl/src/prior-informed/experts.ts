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
import { COLUMNS } from './signals/columns.ts';
import { type Moments, momentsOf, standardiser, systemProfiles } from './standardise.ts';

/**
 * Weights on standardised signals. The two differ: of one system's dialogs the repetitive ones are
 * the worst, while the best systems are those that take up what the user said.
 */
export interface Opinion {
  /** What tells the dialogs of one system apart. */
  readonly within: readonly number[];
  /** What tells systems apart, by their profiles. */
  readonly between: readonly number[];
}

/** What one rated corpus says about the signals. Its moments say what kind of corpus it is. */
export interface Expert extends Opinion, Moments {
  readonly name: string;
  readonly labels: number;
}

/** The weights before any corpus is seen, and all there is for signals that no corpus has. */
const LEANS = COLUMNS.map(({ lean }) => lean / 100);
/** For each label. It is this strong because an expert has to hold in other domains. */
const RIDGE = 1.5;
/** An expert with this many labels gets half a say. */
const HALF_SAY_LABELS = 100;
/** Over this distance between two corpora, an expert's say falls by a factor of e. */
const REACH = 0.1;
/** The say of the leans alone, which take over where no expert is near. */
const LEANS_SAY = 0.1;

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
    within: ridgeTowardsLeans(within, targets),
    between: ridgeTowardsLeans(between, targets),
  };
}

function ridgeTowardsLeans(rows: Matrix, targets: readonly number[]): number[] {
  const ridge = RIDGE * rows.rows;
  const precision = gram(rows);
  for (let j = 0; j < rows.columns; j++) precision.data[j * rows.columns + j]! += ridge;
  const pull = multiplyTransposed(rows, targets);
  addScaled(pull, ridge, LEANS);
  return [...solveCholesky(cholesky(precision), pull)];
}

/** The experts' mean opinion, in which those from corpora like this one have the most say. */
export function consult(experts: readonly Expert[], corpus: Moments): Opinion {
  const voices: { opinion: Opinion; say: number }[] = experts.map((expert) => {
    const reliability = expert.labels / (expert.labels + HALF_SAY_LABELS);
    return { opinion: expert, say: reliability * Math.exp(-distance(expert, corpus) / REACH) };
  });
  voices.push({ opinion: { within: LEANS, between: LEANS }, say: LEANS_SAY });
  const total = sumOf(voices, ({ say }) => say);
  const blend = (part: keyof Opinion) =>
    LEANS.map((_, j) => sumOf(voices, ({ opinion, say }) => say * opinion[part][j]!) / total);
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
