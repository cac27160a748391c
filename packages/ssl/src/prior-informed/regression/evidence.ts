import {
  addScaled,
  cholesky,
  type Matrix,
  solveCholesky,
  zeroMatrix,
} from '../../linear-algebra.ts';

/** More rounds cost time and change predictions little. */
const ROUNDS = 2;
/** A variance's starting value counts for as much as this many well-determined weights. */
const STARTING_WEIGHT = 4;

export interface Evidence {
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
export function weighEvidence(
  kernels: readonly Matrix[],
  starting: readonly number[],
  targets: Float64Array,
): Evidence {
  const size = targets.length;
  let variances = [...starting];
  for (let round = 0; ; round++) {
    const covariance = zeroMatrix(size, size);
    for (const [k, { data }] of kernels.entries()) addScaled(covariance.data, variances[k]!, data);
    const factor = cholesky(covariance);
    const duals = solveCholesky(factor, targets);
    const precision = inverseFrom(factor);
    if (round === ROUNDS) {
      const leftOutErrors = duals.map((dual, i) => dual / precision[i * size + i]!);
      return { variances, duals, leftOutErrors };
    }
    variances = variances.map((variance, k) => {
      const { fit, trace } = measure(kernels[k]!, duals, precision);
      const squaredWeights = variance ** 2 * fit + STARTING_WEIGHT * starting[k]!;
      return squaredWeights / (variance * trace + STARTING_WEIGHT);
    });
  }
}

/** αᵀ K α and the trace of P K, from the lower triangles of K and P. */
function measure({ rows: size, data }: Matrix, duals: Float64Array, precision: Float64Array) {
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

/** The lower triangle of (L Lᵀ)⁻¹. */
function inverseFrom({ rows: size, data: lower }: Matrix): Float64Array {
  // Row j of `solved` is column j of L⁻¹, so that all the sums below run along rows.
  const solved = new Float64Array(size * size);
  for (let j = 0; j < size; j++) {
    for (let i = j; i < size; i++) {
      let rest = i === j ? 1 : 0;
      for (let k = j; k < i; k++) rest -= lower[i * size + k]! * solved[j * size + k]!;
      solved[j * size + i] = rest / lower[i * size + i]!;
    }
  }
  const inverse = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = 0;
      for (let k = i; k < size; k++) sum += solved[i * size + k]! * solved[j * size + k]!;
      inverse[i * size + j] = sum;
    }
  }
  return inverse;
}
