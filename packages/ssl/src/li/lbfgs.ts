import { dot } from '@dialometer/stats/arithmetic';
import { addScaled } from '../numerics/linear-algebra.ts';

export type Objective = (point: Float64Array) => { cost: number; gradient: Float64Array };

/** One past step, with the change that it made to the gradient. */
interface Memory {
  readonly step: Float64Array;
  readonly change: Float64Array;
}

const MEMORIES = 10;
const MAX_STEPS = 200;
const TOLERANCE = 1e-8;
/** The part of the promised decrease that a step has to deliver (Armijo's rule). */
const SUFFICIENT = 1e-4;

/** The nearest minimum of a smooth function, by L-BFGS (Nocedal and Wright, algorithm 7.5). */
export function minimise(objective: Objective, start: Float64Array): Float64Array {
  const memories: Memory[] = [];
  let here = { point: start, ...objective(start) };
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const direction = descentDirection(here.gradient, memories);
    const promise = -dot(direction, here.gradient);
    const from = here;
    for (let length = 1; here === from; length /= 2) {
      if (!(length * promise > TOLERANCE * (1 + from.cost))) return from.point;
      const point = from.point.map((value, j) => value + length * direction[j]!);
      const there = { point, ...objective(point) };
      if (there.cost <= from.cost - SUFFICIENT * length * promise) here = there;
    }
    const step = here.point.map((value, j) => value - from.point[j]!);
    const change = here.gradient.map((value, j) => value - from.gradient[j]!);
    // Where the function bends downward, remembering the step would turn later ones uphill.
    if (dot(step, change) > 0) memories.unshift({ step, change });
    memories.splice(MEMORIES);
  }
  return here.point;
}

/** The two-loop recursion. `memories` has the newest first. */
function descentDirection(gradient: Float64Array, memories: readonly Memory[]): Float64Array {
  const direction = gradient.map((slope) => -slope);
  const shares = memories.map(({ step, change }) => {
    const share = dot(step, direction) / dot(step, change);
    addScaled(direction, -share, change);
    return share;
  });
  const [newest] = memories;
  const scale = newest
    ? dot(newest.step, newest.change) / dot(newest.change, newest.change)
    : 1 / Math.max(1, Math.sqrt(dot(gradient, gradient)));
  const scaled = direction.map((value) => value * scale);
  for (let age = memories.length - 1; age >= 0; age--) {
    const { step, change } = memories[age]!;
    addScaled(scaled, shares[age]! - dot(change, scaled) / dot(step, change), step);
  }
  return scaled;
}
