import { seededRandom } from '@dialometer/core/random';
import { dot } from '@dialometer/stats/arithmetic';
import { describe, expect, it } from 'vitest';
import { cholesky, solveCholesky, zeroMatrix } from '../../numerics/linear-algebra.ts';
import { groupedRegression } from './grouped-regression.ts';
import { fitVariances } from './marginal-likelihood.ts';
import { denseRows, kernelOf, sparseRows } from './sparse-rows.ts';

const WIDTH = 10;

/** Targets that the first group of features explains, and the second does not. */
function problem(size: number) {
  const random = seededRandom(size);
  const vector = () => Array.from({ length: WIDTH }, () => random.normal());
  const truth = vector();
  const rows = Array.from({ length: size }, vector);
  return {
    truth,
    targets: Float64Array.from(rows, (row) => dot(row, truth) + 0.5 * random.normal()),
    groups: {
      useful: { variance: 0.1, rows: denseRows(rows, WIDTH, (row) => row) },
      idle: { variance: 0.1, rows: denseRows(rows, WIDTH, vector) },
      noise: { variance: 1, rows: sparseRows(rows, size, (_, add, row) => add(row, 1)) },
    },
  };
}

describe('fitVariances', () => {
  const size = 60;
  const { groups, targets } = problem(size);
  const kernels = Object.values(groups).map(({ rows }) => kernelOf(rows, size));
  const { variances, leftOutErrors } = fitVariances(kernels, [0.1, 0.1, 1], targets);

  it('raises the variance of features that explain the targets, and lowers the others', () => {
    expect(variances[0]).toBeGreaterThan(0.3);
    expect(variances[1]).toBeLessThan(0.06);
    expect(variances[2]).toBeLessThan(0.6);
  });

  it('gives the error that refitting without the row gives', () => {
    const last = size - 1;
    const covariance = (i: number, j: number) =>
      dot(
        variances,
        kernels.map(({ data }) => data[i * size + j]!),
      );
    const rest = zeroMatrix(last, last);
    for (let at = 0; at < last * last; at++) {
      rest.data[at] = covariance(Math.floor(at / last), at % last);
    }
    const duals = solveCholesky(cholesky(rest), targets.subarray(0, last));
    const predicted = duals.reduce((sum, dual, j) => sum + dual * covariance(last, j), 0);
    expect(leftOutErrors[last]).toBeCloseTo(targets[last]! - predicted, 9);
  });
});

describe('groupedRegression', () => {
  it.each([
    [150, 0.15],
    [5000, 0.025],
  ])('recovers the weights from %i rows to within %f', (size, tolerance) => {
    const { groups, targets, truth } = problem(size);
    const { useful, idle } = groupedRegression(groups, targets).weights;
    for (const [column, weight] of truth.entries()) {
      expect(Math.abs(useful[column]! - weight)).toBeLessThan(tolerance);
      expect(Math.abs(idle[column]!)).toBeLessThan(tolerance);
    }
  });
});
