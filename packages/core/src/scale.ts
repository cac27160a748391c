import { isScaled, type Question } from './questionnaire.ts';

/** The numeric side of a question. */
export interface Scale {
  readonly min: number;
  readonly max: number;
  /** The values that an answer can take, rising. Absent on an interval question. */
  readonly levels?: readonly number[];
  /** Where good begins. Absent without `goodFrom` or `goodUpTo`. */
  readonly threshold?: number;
  readonly lowerIsBetter?: true;
}

/** Undefined for questions whose answers are not numbers. */
export function scaleOf(question: Question): Scale | undefined {
  if (!isScaled(question)) return undefined;
  const { goodFrom, goodUpTo } = question;
  const direction = goodUpTo === undefined ? {} : ({ lowerIsBetter: true } as const);
  const lastGood = goodUpTo ?? goodFrom;
  if (question.type === 'interval') {
    return { min: question.min, max: question.max, threshold: lastGood, ...direction };
  }
  const values = question.options.map(({ value }) => value);
  if (!values.every((value) => typeof value === 'number')) return undefined;
  const levels = values.toSorted((a, b) => a - b);
  const scale = { min: Math.min(...levels), max: Math.max(...levels), levels };
  if (lastGood === undefined) return scale;
  const firstBad = levels[levels.indexOf(lastGood) + (goodUpTo === undefined ? -1 : 1)] ?? lastGood;
  return { ...scale, threshold: (firstBad + lastGood) / 2, ...direction };
}

/** A mean such as 10.5 / 3 must not miss a threshold of 3.5 by a rounding error. */
const ROUNDING = 1e-9;

export function isGood(rating: number, threshold: number, lowerIsBetter = false): boolean {
  return lowerIsBetter ? rating <= threshold + ROUNDING : rating >= threshold - ROUNDING;
}

/** Mirrors a rating where lower is better, so that higher always is. It is its own inverse. */
export function oriented(rating: number, { min, max, lowerIsBetter }: Scale): number {
  return lowerIsBetter ? min + max - rating : rating;
}

/** The scale of `oriented` ratings. */
export function orientedScale(scale: Scale): Scale {
  if (!scale.lowerIsBetter) return scale;
  const { min, max, levels, threshold } = scale;
  return {
    min,
    max,
    levels: levels?.map((level) => oriented(level, scale)).reverse(),
    threshold: threshold === undefined ? undefined : oriented(threshold, scale),
  };
}
