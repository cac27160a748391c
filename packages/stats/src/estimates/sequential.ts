// Critical values for a figure that is looked at more than once.

import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { sum } from '../arithmetic.ts';
import { CONFIDENCE, criticalValue } from './intervals.ts';

/** The end of one round of rating. */
export interface Look {
  /** The dialogs of each system up to here. */
  readonly size: number;
  readonly criticalValue: number;
}

const FIRST_SIZE = 30;
const GROWTH = 1.5;
/** From 0 for O'Brien and Fleming's boundary to 0.5 for Pocock's, which stops soonest. */
const SHAPE = 0.35;
/** Kept back from the error rate, as the small samples of early rounds are not quite normal. */
const EARLY_RESERVE = 0.005;

/**
 * Rounds up to `most` dialogs of each system, with Wang and Tsiatis's (1987) boundary: between equal
 * systems, the gap crosses it in any round with a chance of under 5% in all. Intervals with these
 * critical values hold together (Jennison and Turnbull 1989).
 */
export function plannedLooks(most: number): Look[] {
  const sizes: number[] = [];
  for (let size = FIRST_SIZE; size * Math.sqrt(GROWTH) < most; size *= GROWTH)
    sizes.push(Math.round(size));
  sizes.push(most);
  const looksAt = (last: number) =>
    sizes.map((size) => ({ size, criticalValue: last * (size / most) ** (SHAPE - 0.5) }));
  const confidence = CONFIDENCE + (sizes.length > 1 ? EARLY_RESERVE : 0);
  let [low, high] = [criticalValue(), 2 * criticalValue()];
  while (high - low > 1e-4) {
    const middle = (low + high) / 2;
    if (chanceOfNoCrossing(looksAt(middle)) < confidence) low = middle;
    else high = middle;
  }
  return looksAt(high);
}

const GRID = 80;

/** By numerical integration of the running sum (Armitage, McPherson and Rowe 1969). */
export function chanceOfNoCrossing(looks: readonly Look[]): number {
  let [points, masses, before] = [[0], [1], 0];
  for (const { size, criticalValue } of looks) {
    const [step, spread] = [(2 * criticalValue * Math.sqrt(size)) / GRID, Math.sqrt(size - before)];
    const edges = Array.from({ length: GRID + 1 }, (_, at) => (at - GRID / 2) * step);
    const below = edges.map((edge) =>
      sum(points.map((point, at) => masses[at]! * normalCdf(edge, point, spread))),
    );
    masses = below.slice(1).map((mass, at) => mass - below[at]!);
    points = edges.slice(1).map((edge) => edge - step / 2);
    before = size;
  }
  return sum(masses);
}

/** So much of a batch counts as all of it. */
const NEARLY_DONE = 0.95;
/** However early and often one looks, a gap seldom reaches this by chance (Haybittle 1971). */
export const INTERIM_CRITICAL_VALUE = 3.2;
const LATE_CRITICAL_VALUE = 2.5;

/**
 * For a look at a sample of fixed size, when this part of it is rated. Looks before the end add
 * little to its error rate, however many they are.
 */
export function interimCriticalValue(progress: number): number {
  if (progress >= NEARLY_DONE) return criticalValue();
  return Math.min(INTERIM_CRITICAL_VALUE, LATE_CRITICAL_VALUE / Math.sqrt(progress));
}
