// A judge's bias is in its errors: its figure for a dialog less people's, where higher is kinder.

import { groupBy } from '@dialometer/core/collections';
import type { Estimate } from '@dialometer/core/statistic';
import { dot } from '@dialometer/stats/arithmetic';
import { studentInterval } from '@dialometer/stats/estimates/intervals';
import { mean, standardDeviation } from '@dialometer/stats/mean';

export interface JudgeError {
  readonly system: string;
  readonly error: number;
  /** People's figure. */
  readonly level?: number;
  readonly replyLength?: number | undefined;
}

const FEWEST_DIALOGS = 5;
const ROUNDING = 1e-9;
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
 * Each that is found is set aside, or all the others would seem to be disfavoured.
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
  // Of two systems, the two tests mirror each other, so the favoured one is named.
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

/**
 * How much kinder the judge is to replies twice as long, within a system. Where long replies are
 * the better ones, a judge that merely blurs good and bad would seem to dislike them. So the slope
 * is also taken among dialogs that people rate alike, where their own noise pulls the other way.
 * The smaller of the two stands.
 */
export function lengthBias(dialogs: readonly JudgeError[], range: number): LengthBias | null {
  const measured = dialogs.filter(({ replyLength }) => replyLength);
  const groups = [...groupBy(measured, ({ system }) => system).values()].filter(
    ({ length }) => length >= FEWEST_DIALOGS,
  );
  const centred = (figureOf: (dialog: JudgeError) => number) => centredWithin(groups, figureOf);
  const lengths = centred(({ replyLength = 1 }) => Math.log2(replyLength));
  const [errors, levels] = [centred(({ error }) => error), centred(({ level = 0 }) => level)];
  const apartFromLevel = (values: number[]) => residuals(values, levels);
  const freedom = lengths.length - groups.length - 2;
  const plain = slopeOf(errors, lengths, freedom);
  const adjusted = slopeOf(apartFromLevel(errors), apartFromLevel(lengths), freedom);
  if (!plain || !adjusted) return null;
  const smaller = Math.abs(plain.estimate) < Math.abs(adjusted.estimate) ? plain : adjusted;
  // It matters as far as lengths differ: between a typically short reply and a typically long one.
  const span = 2 * standardDeviation(lengths);
  const agree = plain.estimate * adjusted.estimate > 0;
  return { ...smaller, isClear: agree && isClear(smaller, range / span) };
}

export function centredWithin<Item>(
  groups: readonly Item[][],
  figureOf: (item: Item) => number,
): number[] {
  return groups.flatMap((own) => {
    const centre = mean(own.map(figureOf));
    return own.map((item) => figureOf(item) - centre);
  });
}

function residuals(y: readonly number[], x: readonly number[]): number[] {
  const slope = dot(x, y) / dot(x, x) || 0;
  return y.map((value, at) => value - slope * (x[at] as number));
}

/** Of centred values, with White's variance (HC1). */
function slopeOf(y: readonly number[], x: readonly number[], freedom: number): Estimate | null {
  const squares = dot(x, x);
  if (squares < ROUNDING) return null;
  const terms = residuals(y, x).map((residual, at) => (residual * (x[at] as number)) / squares);
  return studentInterval(dot(x, y) / squares, (dot(terms, terms) * x.length) / freedom, freedom);
}
