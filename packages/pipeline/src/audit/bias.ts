// A judge's bias is in its errors: its figure for a dialog less people's, where higher is kinder.

import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Estimate } from '@dialometer/core/statistic';
import { studentInterval } from '@dialometer/stats/estimates/intervals';
import { mean, standardDeviation } from '@dialometer/stats/mean';

export interface JudgeError {
  readonly system: string;
  readonly error: number;
  readonly replyLength?: number | undefined;
}

const FEWEST_DIALOGS = 5;
/** As a share of the scale. A smaller bias is not worth a warning, however sure it is. */
const LEAST_BIAS = 0.05;

function isClear({ estimate, low, high }: Estimate, range: number): boolean {
  return (low > 0 || high < 0) && Math.abs(estimate) >= LEAST_BIAS * range;
}

function summaryOf(dialogs: readonly JudgeError[]) {
  const errors = dialogs.map(({ error }) => error);
  const variance = standardDeviation(errors) ** 2 / errors.length;
  return { mean: mean(errors), variance, freedom: errors.length - 1 };
}

export function meanError(dialogs: readonly JudgeError[]): Estimate | null {
  if (dialogs.length < FEWEST_DIALOGS) return null;
  const { mean, variance, freedom } = summaryOf(dialogs);
  return studentInterval(mean, variance, freedom);
}

export interface Favour extends Estimate {
  readonly system: string;
}

/**
 * The systems whose errors differ from the others', by Welch's test, allowing for their number.
 * Each that is found is set aside, or it would make all the others look wronged.
 */
export function favouredSystems(dialogs: readonly JudgeError[], range: number): Favour[] {
  const groups = [...groupBy(dialogs, ({ system }) => system)].filter(
    ([, own]) => own.length >= FEWEST_DIALOGS,
  );
  if (groups.length < 2) return [];
  const tests = groups.map(([system, own]) => {
    const [a, b] = [summaryOf(own), summaryOf(dialogs.filter((one) => one.system !== system))];
    const variance = a.variance + b.variance;
    const freedom = variance ** 2 / (a.variance ** 2 / a.freedom + b.variance ** 2 / b.freedom);
    const comparisons = groups.length === 2 ? 1 : groups.length;
    return { system, ...studentInterval(a.mean - b.mean, variance, freedom || 1, comparisons) };
  });
  // Of two systems, the one is favoured exactly as the other is wronged.
  const strength = ({ estimate, low, high }: Favour) =>
    groups.length === 2 ? estimate : Math.abs(estimate) / (high - low);
  const [first] = tests
    .filter((test) => isClear(test, range))
    .sort((a, b) => strength(b) - strength(a));
  if (!first) return [];
  const others = dialogs.filter(({ system }) => system !== first.system);
  return [first, ...favouredSystems(others, range)];
}

export interface LengthBias extends Estimate {
  readonly isClear: boolean;
}

/** How much kinder the judge is to replies twice as long, within a system. The errors are HC3's. */
export function lengthBias(dialogs: readonly JudgeError[], range: number): LengthBias | null {
  const measured = dialogs.filter(({ replyLength }) => replyLength);
  const groups = [...groupBy(measured, ({ system }) => system).values()].filter(
    ({ length }) => length >= FEWEST_DIALOGS,
  );
  const points = groups.flatMap((own) => {
    const lengths = own.map(({ replyLength = 1 }) => Math.log2(replyLength));
    const [meanLength, meanError] = [mean(lengths), mean(own.map(({ error }) => error))];
    return own.map(({ error }, at) => ({
      x: (lengths[at] as number) - meanLength,
      y: error - meanError,
      share: 1 / own.length,
    }));
  });
  const squares = sumOf(points, ({ x }) => x * x);
  if (squares < 1e-9) return null;
  const slope = sumOf(points, ({ x, y }) => x * y) / squares;
  const variance = sumOf(
    points,
    ({ x, y, share }) => ((x * (y - slope * x)) / (1 - share - (x * x) / squares) / squares) ** 2,
  );
  if (!Number.isFinite(variance)) return null;
  const bias = studentInterval(slope, variance, points.length - groups.length - 1);
  return { ...bias, isClear: isClear(bias, range) };
}
