import { dot, sum } from '@dialometer/stats/arithmetic';
import {
  addScaled,
  firstRows,
  type Matrix,
  multiply,
  multiplyTransposed,
  stackRows,
} from '../numerics/linear-algebra.ts';
import { type Classifier, goodShare, type Problem } from './classifier.ts';
import { minimise, type Objective } from './lbfgs.ts';
import { fitLinear, type LinearModel } from './linear-model.ts';
import { marginLogOdds, SVM_RIDGE, squaredHinge, svm } from './svm.ts';

/**
 * The weight of all unlabelled dialogs together, against that of the labelled ones. The objective
 * is not convex, so the weight is raised in stages, each starting from the answer before.
 */
const STAGES = [0.03, 0.3, 3];
const SHARPNESS = 3;

/**
 * The linear semi-supervised SVM of Li et al., equations 2 and 3. Its hat loss on unlabelled
 * dialogs is smoothed to exp(-3 f²), as in the gradient method of Chapelle and Zien (2005).
 */
export const s3vm: Classifier<LinearModel> = {
  fit(problem) {
    const { labelled, good, unlabelled } = problem;
    if (unlabelled.rows === 0) return svm.fit(problem);

    // On rows centred at the unlabelled mean, the mean unlabelled score is the offset. Holding
    // that at the mean label meets the balance constraint.
    const centre = meanRow(unlabelled);
    const { rows, spreads } = evenlySpread(stackRows(labelled, unlabelled), centre);
    const offset = 2 * goodShare(good) - 1;

    const start = fitLinear(firstRows(rows, good.length), squaredHinge(good), { ridge: SVM_RIDGE });
    let found: Float64Array = Float64Array.from(start.weights);
    for (const stage of STAGES)
      found = minimise(objective(problem, { rows, offset, stage }), found);
    const weights = Array.from(found, (weight, column) => weight / spreads[column]!);
    return { weights, offset: offset - dot(weights, centre) };
  },
  logOdds: marginLogOdds,
};

/**
 * A margin depends on the units. In [0, 1], one very long dialog squeezes the counts of all the
 * others together, and the ridge then ignores them. So each column is centred, and stretched to
 * the columns' mean variance.
 */
function evenlySpread(raw: Matrix, centre: Float64Array) {
  const { columns } = raw;
  const centred = raw.data.map((value, at) => value - centre[at % columns]!);
  const variances = meanRow({ ...raw, data: centred.map((value) => value * value) });
  const usual = sum(variances) / columns;
  const spreads = variances.map((variance) => Math.sqrt(variance / usual) || 1);
  const data = centred.map((value, at) => value / spreads[at % columns]!);
  return { rows: { ...raw, data }, spreads };
}

/** `rows` has the labelled dialogs first. The others cost more the nearer the boundary they lie. */
function objective(
  { good, unlabelled }: Problem,
  { rows, offset, stage }: { rows: Matrix; offset: number; stage: number },
): Objective {
  const labelledLoss = squaredHinge(good);
  const unlabelledWeight = (stage * good.length) / unlabelled.rows;
  const slopes = new Float64Array(rows.rows);
  const curvatures = new Float64Array(good.length);
  return (weights) => {
    const scores = multiply(rows, weights);
    for (let i = 0; i < scores.length; i++) scores[i]! += offset;
    let cost = labelledLoss(scores, slopes, curvatures) + (SVM_RIDGE * dot(weights, weights)) / 2;
    for (let i = good.length; i < scores.length; i++) {
      const bump = unlabelledWeight * Math.exp(-SHARPNESS * scores[i]! ** 2);
      cost += bump;
      slopes[i] = -2 * SHARPNESS * scores[i]! * bump;
    }
    const gradient = multiplyTransposed(rows, slopes);
    addScaled(gradient, SVM_RIDGE, weights);
    return { cost, gradient };
  };
}

function meanRow(rows: Matrix): Float64Array {
  return multiplyTransposed(rows, new Float64Array(rows.rows).fill(1 / rows.rows));
}
