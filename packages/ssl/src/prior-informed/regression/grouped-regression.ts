import { conjugateGradient } from '@dialometer/stats/conjugate-gradient';
import { MARGINAL_LIKELIHOOD } from '../hyperparameters.ts';
import { fitVariances } from './marginal-likelihood.ts';
import { combineRows, kernelOf, rowTimes, type SparseRows } from './sparse-rows.ts';

/** Features whose weights share a normal prior around 0. */
export interface Group {
  readonly rows: SparseRows;
  /** Where the prior variance starts. The targets then move it. */
  readonly variance: number;
}

export interface GroupWeights<Name extends string> {
  readonly weights: Record<Name, Float64Array>;
  /** For the first rows: the target, less what the others of those rows predict for it. */
  readonly leftOutErrors: Float64Array;
}

const STOPPING = { tolerance: 1e-2, mostSteps: 100 };

/**
 * Bayesian linear regression with a prior variance for each group of features. The noise is one of
 * the groups, with a column for each row. Rows must be in random order.
 */
export function groupedRegression<Name extends string>(
  groups: Record<Name, Group>,
  targets: Float64Array,
): GroupWeights<Name> {
  // An empty group would only cost time.
  const used = Object.entries<Group>(groups).filter(
    ([, { rows, variance }]) => variance > 0 && rows.values.length > 0,
  );
  const list = used.map(([, group]) => group);
  const size = Math.min(targets.length, MARGINAL_LIKELIHOOD.rows);
  const { variances, leftOutErrors, ...first } = fitVariances(
    list.map(({ rows }) => kernelOf(rows, size)),
    list.map(({ variance }) => variance),
    targets.subarray(0, size),
  );
  const weightsFrom = (duals: Float64Array) =>
    list.map(({ rows }, k) => combineRows(rows, duals, variances[k]!));
  const covarianceTimes = (duals: Float64Array) => {
    const product = new Float64Array(duals.length);
    for (const [k, weights] of weightsFrom(duals).entries()) {
      const { rows } = list[k]!;
      for (let row = 0; row < product.length; row++) product[row]! += rowTimes(rows, row, weights);
    }
    return product;
  };
  const solve = conjugateGradient(
    new Float64Array(targets.length).fill(1),
    covarianceTimes,
    STOPPING,
  );
  const weights = weightsFrom(size === targets.length ? first.duals : solve(targets));
  const named = [
    ...Object.keys(groups).map((name) => [name, new Float64Array()]),
    ...used.map(([name], k) => [name, weights[k]!]),
  ];
  return { weights: Object.fromEntries(named), leftOutErrors };
}
