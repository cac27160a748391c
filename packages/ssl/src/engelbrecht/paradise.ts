import { DialometerError } from '@dialometer/core/error';
import { dot } from '@dialometer/stats/arithmetic';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import { twoSidedP } from '@dialometer/stats/t-test';
import type { FeatureRow, LabelledExample, Learner } from '../learner.ts';
import {
  cholesky,
  gram,
  type Matrix,
  multiply,
  multiplyTransposed,
  solveCholesky,
  solveLower,
  zeroMatrix,
} from '../numerics/linear-algebra.ts';
import { sigmoid, tempered } from '../numerics/log-odds.ts';
import { interactionFeatures } from './features.ts';

/** How to turn a value into standard deviations from the mean. */
interface Standard {
  readonly mean: number;
  readonly deviation: number;
}

interface Parameter extends Standard {
  readonly parameter: string;
}

export interface Term extends Parameter {
  /** Standard deviations of the rating for one of the parameter, all others being equal. */
  readonly coefficient: number;
  readonly standardError: number;
  readonly p: number;
}

export interface Paradise {
  readonly dialogs: number;
  readonly rating: Standard;
  /** The strongest first. */
  readonly terms: readonly Term[];
  readonly leftOut: readonly { readonly parameter: string; readonly reason: string }[];
  readonly rSquared: number;
  readonly adjustedRSquared: number;
}

const DIALOGS_FOR_A_TERM = 5;
/** A variance inflation factor of 10. Beyond it, coefficients grow large and cancel each other. */
const LEAST_OWN_VARIANCE = 0.1;
/** Keeps a perfect fit from dividing by zero. */
const LEAST_NOISE = 1e-12;

/** PARADISE (Walker et al. 1997): least squares of the rating on standardised parameters. */
export function fitParadise(examples: readonly LabelledExample[]): Paradise {
  const ratings = examples.map(({ rating }) => rating);
  const rating = standardOf(ratings);
  if (!rating) {
    throw new DialometerError('not-ready', 'PARADISE needs dialogs whose ratings differ', {
      remedy: 'Get more dialogs rated.',
    });
  }
  const { kept, leftOut } = chooseParameters(examples);
  const design = standardised(kept, examples);
  const targets = ratings.map((value) => (value - rating.mean) / rating.deviation);
  const factor = cholesky(gram(design));
  const coefficients = solveCholesky(factor, multiplyTransposed(design, targets));

  const residuals = multiply(design, coefficients).map((fitted, i) => targets[i]! - fitted);
  const freedom = examples.length - kept.length - 1;
  const noise = Math.max(dot(residuals, residuals) / freedom, LEAST_NOISE);
  const terms = kept.map((parameter, j) => {
    const unit = kept.map((_, k) => Number(k === j));
    const standardError = Math.sqrt(noise * solveCholesky(factor, unit)[j]!);
    const coefficient = coefficients[j]!;
    const p = twoSidedP(coefficient / standardError, freedom);
    return { ...parameter, coefficient, standardError, p };
  });
  return {
    dialogs: examples.length,
    rating,
    terms: terms.sort((a, b) => Math.abs(b.coefficient) - Math.abs(a.coefficient)),
    leftOut,
    rSquared: 1 - dot(residuals, residuals) / dot(targets, targets),
    adjustedRSquared: 1 - noise,
  };
}

/** The logistic curve is closest to the normal one at this many log-odds to a standard deviation. */
const LOG_ODDS_PER_DEVIATION = 1.7;

export const paradiseLearner: Learner<Paradise & { readonly threshold: number }> = {
  name: 'paradise',
  features: interactionFeatures,
  fit: ({ labelled, scale }) => ({ ...fitParadise(labelled), threshold: scale.threshold }),
  predict({ terms, rating, adjustedRSquared, threshold }, examples) {
    const coefficients = terms.map(({ coefficient }) => coefficient);
    const expected = multiply(standardised(terms, examples), coefficients).map(
      (score) => rating.mean + rating.deviation * score,
    );
    const noise = rating.deviation * Math.sqrt(1 - adjustedRSquared);
    const pGood = expected.map((at) =>
      sigmoid(tempered((LOG_ODDS_PER_DEVIATION * (at - threshold)) / noise)),
    );
    return { pGood, rating: expected };
  },
};

/** Takes the parameters in order, and keeps each that says something that those before do not. */
function chooseParameters(examples: readonly FeatureRow[]) {
  const kept: Parameter[] = [];
  const leftOut: Paradise['leftOut'][number][] = [];
  for (const [column, parameter] of interactionFeatures.columns.entries()) {
    const known = examples.map(({ values }) => values[column]!).filter(Number.isFinite);
    const standard = standardOf(known);
    const leaveOut = (reason: string) => leftOut.push({ parameter, reason });
    if (known.length === 0) leaveOut('not in the log');
    else if (!standard) leaveOut('never varies');
    else if ((kept.length + 1) * DIALOGS_FOR_A_TERM > examples.length) leaveOut('too few labels');
    else if (repeatsOthers({ parameter, ...standard }, kept, examples))
      leaveOut('follows from others');
    else kept.push({ parameter, ...standard });
  }
  return { kept, leftOut };
}

function repeatsOthers(next: Parameter, others: Parameter[], examples: readonly FeatureRow[]) {
  const [own, design] = [standardised([next], examples).data, standardised(others, examples)];
  const explained = solveLower(cholesky(gram(design)), multiplyTransposed(design, own));
  return 1 - dot(explained, explained) / dot(own, own) < LEAST_OWN_VARIANCE;
}

function standardOf(values: readonly number[]): Standard | undefined {
  if (values.every((value) => value === values[0])) return undefined;
  return { mean: mean(values), deviation: standardDeviation(values) };
}

/** A missing value counts as the mean. */
function standardised(parameters: readonly Parameter[], examples: readonly FeatureRow[]): Matrix {
  const matrix = zeroMatrix(examples.length, parameters.length);
  for (const [j, { parameter, mean, deviation }] of parameters.entries()) {
    const column = interactionFeatures.columns.indexOf(parameter);
    for (const [i, { values }] of examples.entries()) {
      matrix.data[i * parameters.length + j] = (values[column]! - mean) / deviation || 0;
    }
  }
  return matrix;
}
