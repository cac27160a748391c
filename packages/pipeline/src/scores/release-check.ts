import { invalid } from '@dialometer/core/error';
import { measureOf } from './measure.ts';
import { type Figure, NO_FIGURE, ROUNDING, type SystemScores } from './system-scores.ts';

/** Amounts are shares of good dialogs or, on a question without `goodFrom`, points of its scale. */
export interface ReleaseOptions {
  /** The system to check. Without it, `atLeast` applies to every system. */
  readonly candidate?: string;
  /** The system that others are compared with. By default, every pair is compared. */
  readonly baseline?: string;
  /** How much worse than the baseline the candidate may be. */
  readonly margin?: number;
  readonly atLeast?: number;
}

/** A condition passes or fails only if the whole interval lies on one side of its limit. */
export type Outcome = 'pass' | 'fail' | 'undecided';

export interface Condition extends Figure {
  readonly system: string;
  /** Where there is one, the figure and the limit are about the difference from it. */
  readonly baseline: string | null;
  readonly limit: number;
  readonly outcome: Outcome;
}

export interface ReleaseCheck {
  readonly outcome: Outcome;
  readonly conditions: readonly Condition[];
}

const WORST_FIRST = ['fail', 'undecided'] as const;

/** Undefined where the options ask for no check. */
export function releaseCheck(
  scores: SystemScores,
  options: ReleaseOptions,
): ReleaseCheck | undefined {
  const measure = measureOf(scores);
  checkOptions(options, measure);
  const { candidate, baseline, margin = 0, atLeast } = options;
  const conditions: Condition[] = [];
  for (const score of scores.systems) {
    if (atLeast === undefined || score.system !== (candidate ?? score.system)) continue;
    conditions.push({
      system: score.system,
      baseline: null,
      ...judged(measure.of(score), atLeast),
    });
  }
  if (candidate !== undefined && baseline !== undefined) {
    const difference = scores.differences.find(({ system }) => system === candidate);
    const figure = difference ? measure.of(difference) : NO_FIGURE;
    conditions.push({ system: candidate, baseline, ...judged(figure, 0 - margin) });
  }
  if (conditions.length === 0) return undefined;
  const worst = WORST_FIRST.find((each) => conditions.some(({ outcome }) => outcome === each));
  return { outcome: worst ?? 'pass', conditions };
}

function judged(figure: Figure, limit: number) {
  let outcome: Outcome = 'undecided';
  if (figure.low !== null && figure.low >= limit - ROUNDING) outcome = 'pass';
  if (figure.high !== null && figure.high < limit - ROUNDING) outcome = 'fail';
  return { ...figure, limit, outcome };
}

/** A check that was meant but is not made would let every release through. */
function checkOptions(options: ReleaseOptions, { min, max }: { min: number; max: number }): void {
  const { candidate, baseline, margin, atLeast } = options;
  if (candidate !== undefined && baseline === undefined && atLeast === undefined) {
    throw invalid('The candidate has nothing to meet', 'Add --baseline or --at-least.');
  }
  if (candidate !== undefined && candidate === baseline) {
    throw invalid('The candidate is its own baseline', 'Name two different systems.');
  }
  if (margin !== undefined && (candidate === undefined || baseline === undefined)) {
    throw invalid('A margin needs two systems', 'Add --candidate and --baseline.');
  }
  if (margin !== undefined && !(margin >= 0 && margin < max - min)) {
    throw invalid(`The margin cannot be ${margin}`, `Give 0 or more, and less than ${max - min}.`);
  }
  if (atLeast !== undefined && !(atLeast >= min && atLeast <= max)) {
    throw invalid(`No score can be at least ${atLeast}`, `Give a number from ${min} to ${max}.`);
  }
}
