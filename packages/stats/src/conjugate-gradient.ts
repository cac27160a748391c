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
  const preconditioned = (vector: Float64Array) => vector.map((value, i) => value / diagonal[i]!);
  const plus = (vector: Float64Array, factor: number, other: Float64Array) =>
    vector.map((value, i) => value + factor * other[i]!);
  return (target) => {
    let solution: Float64Array = new Float64Array(target.length);
    let residual = target;
    let direction = preconditioned(target);
    let squaredNorm = dot(residual, direction);
    const enough = Math.max(tolerance ** 2 * squaredNorm, NEGLIGIBLE ** 2);
    for (let step = 0; step < mostSteps && squaredNorm > enough; step++) {
      const product = times(direction);
      const stepLength = squaredNorm / dot(direction, product);
      solution = plus(solution, stepLength, direction);
      residual = plus(residual, -stepLength, product);
      const gradient = preconditioned(residual);
      const previous = squaredNorm;
      squaredNorm = dot(residual, gradient);
      direction = plus(gradient, squaredNorm / previous, direction);
    }
    return solution;
  };
}
