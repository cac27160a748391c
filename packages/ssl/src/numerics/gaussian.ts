import { sum } from '@dialometer/stats/arithmetic';
import { type Matrix, multiplyTransposed } from './linear-algebra.ts';

/** One class of a naive Bayes model: its size, and a normal distribution for each feature. */
export interface Gaussian {
  readonly weight: number;
  readonly means: readonly number[];
  readonly variances: readonly number[];
}

/** Added to the variance of features in [0, 1]. That a count is constant in a few dialogs proves little. */
const VARIANCE_FLOOR = 0.03;

/** Returns a function that fits a class, given how far each row belongs to it. */
export function gaussianFitter(rows: Matrix): (membership: Float64Array) => Gaussian {
  const squares = { ...rows, data: rows.data.map((value) => value * value) };
  return (membership) => {
    const weight = sum(membership);
    const means = Array.from(multiplyTransposed(rows, membership), (total) => total / weight);
    const variances = Array.from(
      multiplyTransposed(squares, membership),
      (total, j) => total / weight - means[j]! ** 2 + VARIANCE_FLOOR,
    );
    return { weight, means, variances };
  };
}

/** log P(class, row) for each row, up to a constant that all classes share. */
export function logDensities(gaussian: Gaussian, { rows, columns, data }: Matrix): Float64Array {
  const { weight, means, variances } = gaussian;
  const peak = variances.reduce(
    (total, variance) => total - Math.log(variance) / 2,
    Math.log(weight),
  );
  const densities = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    let distance = 0;
    for (let j = 0; j < columns; j++) {
      distance += (data[i * columns + j]! - means[j]!) ** 2 / variances[j]!;
    }
    densities[i] = peak - distance / 2;
  }
  return densities;
}
