import type { Question } from './questionnaire.ts';

/** The numeric side of a question. */
export interface Scale {
  readonly min: number;
  readonly max: number;
  /** The values that an answer can take, rising. Absent on an interval question. */
  readonly levels?: readonly number[];
  /** A dialog is good when its expected rating reaches this. Absent without `goodFrom`. */
  readonly threshold?: number;
}

/** Undefined for questions whose answers are not numbers. */
export function scaleOf(question: Question): Scale | undefined {
  if (question.type === 'text') return undefined;
  const { goodFrom } = question;
  if (question.type === 'interval') {
    return { min: question.min, max: question.max, threshold: goodFrom };
  }
  const values = question.options.map(({ value }) => value);
  if (!values.every((value) => typeof value === 'number')) return undefined;
  const levels = values.toSorted((a, b) => a - b);
  const scale = { min: Math.min(...levels), max: Math.max(...levels), levels };
  if (goodFrom === undefined) return scale;
  const below = levels.findLast((level) => level < goodFrom) ?? goodFrom;
  return { ...scale, threshold: (below + goodFrom) / 2 };
}

/** A mean such as 10.5 / 3 must not miss a threshold of 3.5 by a rounding error. */
const ROUNDING = 1e-9;

export function isGood(expectedRating: number, threshold: number): boolean {
  return expectedRating >= threshold - ROUNDING;
}
