import {
  addScaled,
  cholesky,
  dot,
  gram,
  type Matrix,
  multiply,
  multiplyTransposed,
  solveCholesky,
  zeroMatrix,
} from '../linear-algebra.ts';

export interface LinearModel {
  readonly weights: readonly number[];
  readonly offset: number;
}

export function linearScores({ weights, offset }: LinearModel, rows: Matrix): Float64Array {
  const scores = multiply(rows, Float64Array.from(weights));
  for (let i = 0; i < scores.length; i++) scores[i]! += offset;
  return scores;
}

/** What a score costs given its target, with the first two derivatives by the score. */
export interface Loss {
  value(score: number, target: number): number;
  slope(score: number, target: number): number;
  curvature(score: number, target: number): number;
}

const MAX_STEPS = 100;
const TOLERANCE = 1e-10;
/** Keeps the Hessian positive definite where no row bends the loss. It moves no optimum. */
const DAMPING = 1e-8;

/** Minimises Σ loss + ridge ‖weights‖² / 2 by Newton's method. The offset has no penalty. */
export function fitLinear(
  rows: Matrix,
  targets: ArrayLike<number>,
  loss: Loss,
  ridge: number,
): LinearModel {
  const design = withOnes(rows);
  const last = rows.columns;

  function evaluate(point: Float64Array) {
    const scores = multiply(design, point);
    let cost = (ridge * (dot(point, point) - point[last]! ** 2)) / 2;
    for (let i = 0; i < scores.length; i++) cost += loss.value(scores[i]!, targets[i]!);
    return { point, scores, cost };
  }

  let best = evaluate(new Float64Array(design.columns));
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const slopes = best.scores.map((score, i) => loss.slope(score, targets[i]!));
    const curvatures = best.scores.map((score, i) => loss.curvature(score, targets[i]!));
    const gradient = multiplyTransposed(design, slopes);
    const hessian = gram(design, curvatures);
    for (let j = 0; j < last; j++) gradient[j]! += ridge * best.point[j]!;
    for (let j = 0; j <= last; j++)
      hessian.data[j * (last + 2)]! += DAMPING + (j < last ? ridge : 0);
    const step = solveCholesky(cholesky(hessian), gradient);
    if (dot(step, gradient) <= TOLERANCE * (1 + best.cost)) break;

    for (let length = 1; length > TOLERANCE; length /= 2) {
      const point = best.point.slice();
      addScaled(point, -length, step);
      const candidate = evaluate(point);
      if (candidate.cost >= best.cost) continue;
      best = candidate;
      break;
    }
  }
  return { weights: Array.from(best.point.subarray(0, last)), offset: best.point[last]! };
}

function withOnes({ rows, columns, data }: Matrix): Matrix {
  const widened = zeroMatrix(rows, columns + 1);
  for (let i = 0, next = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) widened.data[next++] = data[i * columns + j]!;
    widened.data[next++] = 1;
  }
  return widened;
}
