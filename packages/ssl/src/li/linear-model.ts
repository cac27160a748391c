import { dot, sum } from '@dialometer/stats/arithmetic';
import {
  addScaled,
  cholesky,
  gram,
  type Matrix,
  multiply,
  multiplyTransposed,
  solveCholesky,
} from '../numerics/linear-algebra.ts';

export interface LinearModel {
  readonly weights: readonly number[];
  readonly offset: number;
}

export function linearScores({ weights, offset }: LinearModel, rows: Matrix): Float64Array {
  const scores = multiply(rows, Float64Array.from(weights));
  for (let i = 0; i < scores.length; i++) scores[i]! += offset;
  return scores;
}

/** Returns the total cost of the scores, and writes its first two derivatives by each of them. */
export type Loss = (scores: Float64Array, slopes: Float64Array, curvatures: Float64Array) => number;

export interface LinearFitOptions {
  readonly ridge: number;
  /** Where the search begins: a near answer saves steps. */
  readonly start?: LinearModel | undefined;
}

const MAX_STEPS = 100;
const TOLERANCE = 1e-9;
/** Keeps the Hessian positive definite where no row bends the loss. It moves no minimum. */
const DAMPING = 1e-7;

/** Minimises loss + ridge ‖weights‖² / 2 by Newton's method. The offset has no penalty. */
export function fitLinear(rows: Matrix, loss: Loss, options: LinearFitOptions): LinearModel {
  const { ridge, start = { weights: new Array(rows.columns).fill(0), offset: 0 } } = options;
  const slopes = new Float64Array(rows.rows);
  const curvatures = new Float64Array(rows.rows);
  const costOf = (model: LinearModel) =>
    loss(linearScores(model, rows), slopes, curvatures) +
    (ridge * dot(model.weights, model.weights)) / 2;

  let [model, cost] = [start, costOf(start)];
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const { step, gain } = newtonStep(rows, model, slopes, curvatures, ridge);
    const from = { model, cost };
    // Halves the step until it helps, or until too little is left to gain.
    for (let length = 1; cost >= from.cost; length /= 2) {
      if (!(length * gain > TOLERANCE * (1 + from.cost))) return from.model;
      model = {
        weights: from.model.weights.map((weight, j) => weight - length * step.weights[j]!),
        offset: from.model.offset - length * step.offset,
      };
      cost = costOf(model);
    }
  }
  return model;
}

/** The offset is eliminated first (a Schur complement), so the rows need no column of ones. */
function newtonStep(
  rows: Matrix,
  { weights }: LinearModel,
  slopes: Float64Array,
  curvatures: Float64Array,
  ridge: number,
) {
  const size = rows.columns;
  const gradient = multiplyTransposed(rows, slopes);
  addScaled(gradient, ridge, weights);
  const offsetSlope = sum(slopes);
  const offsetCurvature = sum(curvatures) + DAMPING;
  const coupling = multiplyTransposed(rows, curvatures);

  const hessian = gram(rows, curvatures);
  for (let j = 0; j < size; j++) {
    for (let k = 0; k <= j; k++) {
      hessian.data[j * size + k]! -= (coupling[j]! * coupling[k]!) / offsetCurvature;
    }
    hessian.data[j * size + j]! += ridge + DAMPING;
  }
  const reduced = gradient.map(
    (slope, j) => slope - (coupling[j]! * offsetSlope) / offsetCurvature,
  );
  const weightStep = solveCholesky(cholesky(hessian), reduced);
  const offsetStep = (offsetSlope - dot(coupling, weightStep)) / offsetCurvature;
  return {
    step: { weights: weightStep, offset: offsetStep },
    gain: dot(weightStep, gradient) + offsetStep * offsetSlope,
  };
}
