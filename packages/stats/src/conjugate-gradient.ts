import { dot } from './arithmetic.ts';

const NEGLIGIBLE = 1e-12;

/**
 * Solves Ax = b for a positive semi-definite A that is known only by its product with a vector
 * (Hestenes and Stiefel 1952). `diagonal` is roughly that of A, and only speeds it up.
 */
export function conjugateGradient(
  diagonal: Float64Array,
  times: (vector: Float64Array) => Float64Array,
  { tolerance = 1e-6, mostSteps = 500 } = {},
): (target: Float64Array) => Float64Array {
  const scaled = (vector: Float64Array) => vector.map((value, i) => value / diagonal[i]!);
  const plus = (vector: Float64Array, times: number, other: Float64Array) =>
    vector.map((value, i) => value + times * other[i]!);
  return (target) => {
    let solution: Float64Array = new Float64Array(target.length);
    let [residual, direction] = [target, scaled(target)];
    let size = dot(residual, direction);
    const enough = Math.max(tolerance ** 2 * size, NEGLIGIBLE ** 2);
    for (let step = 0; step < mostSteps && size > enough; step++) {
      const product = times(direction);
      const stride = size / dot(direction, product);
      solution = plus(solution, stride, direction);
      residual = plus(residual, -stride, product);
      const [before, gradient] = [size, scaled(residual)];
      size = dot(residual, gradient);
      direction = plus(gradient, size / before, direction);
    }
    return solution;
  };
}
