import {
  cholesky,
  dotAt,
  type Matrix,
  solveCholesky,
  zeroMatrix,
} from '../../numerics/linear-algebra.ts';
import { MARGINAL_LIKELIHOOD } from '../hyperparameters.ts';

export interface FittedVariances {
  /** One for each kernel. */
  readonly variances: number[];
  /** K⁻¹ y, where K is the sum of the kernels, each times its variance. */
  readonly duals: Float64Array;
  /** Each target, less what the other targets predict for it. */
  readonly leftOutErrors: Float64Array;
}

/**
 * Moves the variance of each kernel towards the value under which the targets are likeliest, by the
 * fixed-point update of MacKay (1992). The kernels are lower triangles, and one must be the noise.
 */
export function fitVariances(
  kernels: readonly Matrix[],
  starting: readonly number[],
  targets: Float64Array,
): FittedVariances {
  const size = targets.length;
  let variances = [...starting];
  for (let round = 0; ; round++) {
    const factor = cholesky(covarianceOf(kernels, variances, size));
    const duals = solveCholesky(factor, targets);
    const inverse = inverseColumns(factor);
    if (round === MARGINAL_LIKELIHOOD.rounds) {
      const leftOutErrors = duals.map((dual, i) => dual / precisionAt(inverse, i, i));
      return { variances, duals, leftOutErrors };
    }
    const precision = precisionOf(inverse);
    variances = variances.map((variance, k) => {
      const { fit, trace } = fitAndTrace(kernels[k]!, duals, precision);
      const squaredWeights =
        variance ** 2 * fit + MARGINAL_LIKELIHOOD.hyperpriorWeight * starting[k]!;
      return squaredWeights / (variance * trace + MARGINAL_LIKELIHOOD.hyperpriorWeight);
    });
  }
}

/** Only the lower triangle. */
function covarianceOf(kernels: readonly Matrix[], variances: readonly number[], size: number) {
  const covariance = zeroMatrix(size, size);
  const sums = covariance.data;
  for (const [k, { data }] of kernels.entries()) {
    const variance = variances[k]!;
    for (let i = 0; i < size; i++) {
      for (let at = i * size; at <= i * size + i; at++) sums[at]! += variance * data[at]!;
    }
  }
  return covariance;
}

/** αᵀ K α and the trace of P K, from the lower triangles of K and P. */
function fitAndTrace({ rows: size, data }: Matrix, duals: Float64Array, precision: Float64Array) {
  let fit = 0;
  let trace = 0;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const entry = (j < i ? 2 : 1) * data[i * size + j]!;
      fit += entry * duals[i]! * duals[j]!;
      trace += entry * precision[i * size + j]!;
    }
  }
  return { fit, trace };
}

/** Row j is column j of L⁻¹, so that every sum over it runs along a row. */
function inverseColumns({ rows: size, data: lower }: Matrix): Matrix {
  const inverse = zeroMatrix(size, size);
  const { data } = inverse;
  for (let j = 0; j < size; j++) {
    for (let i = j; i < size; i++) {
      const rest = (i === j ? 1 : 0) - dotAt(lower, i * size + j, data, j * size + j, i - j);
      data[j * size + i] = rest / lower[i * size + i]!;
    }
  }
  return inverse;
}

/** Entry (i, j) of (L Lᵀ)⁻¹, for j up to i. */
function precisionAt({ rows: size, data }: Matrix, i: number, j: number): number {
  return dotAt(data, i * size + i, data, j * size + i, size - i);
}

function precisionOf(inverse: Matrix): Float64Array {
  const size = inverse.rows;
  const precision = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) precision[i * size + j] = precisionAt(inverse, i, j);
  }
  return precision;
}
