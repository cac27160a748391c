import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { choiceOf } from '@dialometer/core/phrases';
import { type Measure, measureOf } from './measure.ts';
import {
  type Figure,
  NO_FIGURE,
  type QuestionScores,
  type Score,
  type SystemScores,
} from './system-scores.ts';

/**
 * A share of good dialogs or, on a question without good and bad, points of its scale. One number
 * is for the main question, and a record gives one for each question that it names.
 */
export type Limit = number | Readonly<Record<string, number>>;

export interface ReleaseOptions {
  /** The system to check. Without it, `atLeast` applies to every system. */
  readonly candidate?: string;
  /** The system that others are compared with. By default, every pair is compared. */
  readonly baseline?: string;
  /** How much worse than the baseline the candidate may be. */
  readonly margin?: Limit;
  readonly atLeast?: Limit;
}

/** A condition passes or fails only if the whole interval lies on one side of its limit. */
export type Outcome = 'pass' | 'fail' | 'undecided';

/** Its interval allows for unreached dialogs being all good, or all bad. */
export interface Condition extends Figure {
  readonly question: string;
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
  checkOptions(options);
  const { candidate, baseline, margin = 0, atLeast = {} } = options;
  const conditions = limitsOf(scores, atLeast).flatMap(([own, limit]) =>
    own.systems
      .filter(({ system }) => system === (candidate ?? system))
      .map((score) => reaches(own, score, limit)),
  );
  if (candidate !== undefined && baseline !== undefined) {
    for (const [own, limit] of limitsOf(scores, margin)) {
      conditions.push(keepsUp(own, candidate, baseline, limit));
    }
  }
  if (conditions.length === 0) return undefined;
  const worst = WORST_FIRST.find((each) => conditions.some(({ outcome }) => outcome === each));
  return { outcome: worst ?? 'pass', conditions };
}

function limitsOf(scores: SystemScores, limit: Limit): [QuestionScores, number][] {
  if (typeof limit === 'number') return [[{ ...scores, id: scores.question }, limit]];
  return Object.entries(limit).map(([name, amount]) => {
    const own = scores.questions.find(({ id }) => id === name);
    if (own) return [own, amount];
    const remedy = `Name ${choiceOf(scores.questions.map(({ id }) => id))}.`;
    throw invalid(`There are no scores for a question "${name}"`, remedy);
  });
}

function reaches(own: QuestionScores, score: Score & { system: string }, limit: number): Condition {
  const measure = measureOf(own);
  const { min, max } = measure;
  if (!(limit >= min && limit <= max)) {
    throw invalid(`No score can be at least ${limit}`, `Give a number from ${min} to ${max}.`);
  }
  const { down, up } = leewayOf(score, measure);
  const subject = { question: own.id, system: score.system, baseline: null };
  return { ...subject, ...decided(measure.of(score), down, up, limit) };
}

function keepsUp(own: QuestionScores, system: string, baseline: string, margin: number): Condition {
  const measure = measureOf(own);
  const range = measure.max - measure.min;
  if (!(margin >= 0 && margin < range)) {
    throw invalid(`The margin cannot be ${margin}`, `Give 0 or more, and less than ${range}.`);
  }
  const leewayFor = (name: string) =>
    leewayOf(own.systems.find((score) => score.system === name) as Score, measure);
  const [first, second] = [leewayFor(system), leewayFor(baseline)];
  const difference = own.differences.find((each) => each.system === system);
  const figure = difference ? measure.of(difference) : NO_FIGURE;
  const outcome = decided(figure, first.down + second.up, first.up + second.down, 0 - margin);
  return { question: own.id, system, baseline, ...outcome };
}

/** How far the dialogs that the sample has not reached could move a score. */
function leewayOf(score: Score, { of, min, max }: Measure) {
  const [share, estimate] = [score.unreached / score.dialogs, of(score).estimate ?? min];
  return { down: share * (estimate - min), up: share * (max - estimate) };
}

function decided(figure: Figure, down: number, up: number, limit: number) {
  if (figure.low === null || figure.high === null) {
    return { ...figure, limit, outcome: 'undecided' as const };
  }
  const [low, high] = [figure.low - down, figure.high + up];
  const outcome: Outcome = low >= limit ? 'pass' : high < limit ? 'fail' : 'undecided';
  return { ...figure, low, high, limit, outcome };
}

/** A check that was meant but is not made would let every release through. */
function checkOptions({ candidate, baseline, margin, atLeast }: ReleaseOptions): void {
  if (candidate !== undefined && baseline === undefined && atLeast === undefined) {
    const remedy = advice`Add ${option('baseline')} or ${option('atLeast')}.`;
    throw invalid('The candidate has nothing to meet', remedy);
  }
  if (candidate !== undefined && candidate === baseline) {
    throw invalid('The candidate is its own baseline', 'Name two different systems.');
  }
  if (margin !== undefined && (candidate === undefined || baseline === undefined)) {
    const remedy = advice`Add ${option('candidate')} and ${option('baseline')}.`;
    throw invalid('A margin needs two systems', remedy);
  }
}
