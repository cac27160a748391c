import { sumOf } from '@dialometer/core/collections';
import { isGood } from '@dialometer/core/scale';
import { clamp } from '@dialometer/stats/arithmetic';
import type { LabelledExample, TargetScale } from './learner.ts';

/** Turns a prediction into a value on the question's scale. Plain JSON. */
export interface ValueRule {
  readonly scale: TargetScale;
  /** The mean rating of each class, for learners that predict only good or bad. */
  readonly typical: { readonly good: number; readonly bad: number };
}

export function valueRule(scale: TargetScale, labelled: readonly LabelledExample[]): ValueRule {
  const typical = (good: boolean, end: number) => {
    const members = labelled.filter((example) => example.good === good);
    if (members.length === 0) return (scale.threshold + end) / 2;
    return sumOf(members, ({ rating }) => rating) / members.length;
  };
  return { scale, typical: { good: typical(true, scale.max), bad: typical(false, scale.min) } };
}

/** The value nearest to the expected rating that agrees with the label, good or bad. */
export function predictedValue(
  { scale, typical }: ValueRule,
  pGood: number,
  expected?: number,
): number {
  const good = pGood >= 0.5;
  const rating = expected ?? (good ? typical.good : typical.bad);
  const { min, max, threshold, levels } = scale;
  if (levels) {
    return levels
      .filter((level) => isGood(level, threshold) === good)
      .reduce((best, level) => (Math.abs(level - rating) < Math.abs(best - rating) ? level : best));
  }
  const justBad = threshold - (threshold - min) / 1000;
  const [low, high] = good ? [threshold, max] : [min, justBad];
  return clamp(Number(rating.toPrecision(4)), low, high);
}
