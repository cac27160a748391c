// Finds lasting drops in a daily series that is checked every day.

import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import type { Tally } from './likelihood-ratio.ts';

export interface Day {
  /** From 0 to 1, but for a correction by a model. */
  readonly mean: number;
  /** A plain sample of so many zeros and ones would be as precise. */
  readonly size: number;
  readonly weekday: number;
}

/** The falls in log-odds that are looked for. From 85%, they lead to 77%, 68% and 43%. */
const DROPS = [0.5, 1, 2];
/** A drop is looked for among so many of the last rated days. */
const WINDOW = 42;
/** Found by simulation: a steady series passes it in under 5% of runs of 90 days. */
export const THRESHOLD = 650;

/**
 * The first day of each drop, as if the series had been checked after every day, and taken up anew
 * after each alarm. This is the Shiryaev-Roberts procedure (Pollak 1985), with a mixture over the
 * size of the drop. Days are compared with the same weekdays only, since traffic differs by them.
 */
export function dropsIn(days: readonly Day[]): number[] {
  const alarms: { start: number; end: number }[] = [];
  for (let [start, end] = [0, 2]; end <= days.length; end++) {
    const since = days.slice(start, end);
    if (evidenceOfDrop(since) < THRESHOLD) continue;
    alarms.push({ start, end });
    start += likeliestStart(since, since.length);
  }
  // Later days tell better when each began.
  return alarms.map(({ start, end }, index) => {
    const upToNext = days.slice(start, alarms[index + 2]?.start ?? days.length);
    return start + likeliestStart(upToNext, end - start);
  });
}

function tallyOf(days: readonly Day[]): Tally {
  return {
    size: sumOf(days, ({ size }) => size),
    good: sumOf(days, ({ size, mean }) => size * mean),
  };
}

function move({ size, mean }: Day, from: Tally, to: Tally): void {
  from.size -= size;
  from.good -= size * mean;
  to.size += size;
  to.good += size * mean;
}

/** The sum of the likelihood ratios of a drop on each of the last days. */
export function evidenceOfDrop(days: readonly Day[]): number {
  const weekdays = Array.from({ length: 7 }, (_, weekday) => ({
    before: tallyOf(days.filter((day) => day.weekday === weekday)),
    after: tallyOf([]),
    logRatios: DROPS.map(() => 0),
  }));
  let evidence = 0;
  for (const day of days.slice(1).slice(-WINDOW).reverse()) {
    const own = weekdays[day.weekday]!;
    move(day, own.before, own.after);
    own.logRatios = DROPS.map((drop) => logRatio(own.before, own.after, drop));
    for (const at of DROPS.keys()) {
      evidence += Math.exp(sumOf(weekdays, ({ logRatios }) => logRatios[at]!)) / DROPS.length;
    }
  }
  return evidence;
}

/** Among the days before `end`. */
function likeliestStart(days: readonly Day[], end: number): number {
  const [before, after] = [tallyOf([]), tallyOf(days)];
  const fits = days.slice(0, end - 1).map((day) => {
    move(day, after, before);
    const fit = (tally: Tally) => logLikelihood(tally, tally.good / tally.size);
    return before.good / before.size > after.good / after.size
      ? fit(before) + fit(after)
      : -Infinity;
  });
  return 1 + fits.indexOf(Math.max(...fits));
}

const TINY = 1e-9;

/** Of this drop against none, with the level fitted under each. */
function logRatio(before: Tally, after: Tally, drop: number): number {
  const [size, good] = [before.size + after.size, goodIn(before) + goodIn(after)];
  if (before.size < TINY) return 0;
  // The good dialogs after the drop that give this odds ratio, as the root of a quadratic.
  const odds = Math.exp(-drop);
  const [a, b, c] = [
    1 - odds,
    before.size - good + odds * (after.size + good),
    odds * after.size * good,
  ];
  const fitted = (Math.sqrt(b * b + 4 * a * c) - b) / (2 * a);
  return (
    logLikelihood(before, (good - fitted) / before.size) +
    logLikelihood(after, fitted / after.size) -
    logLikelihood({ size, good }, good / size)
  );
}

const goodIn = ({ size, good }: Tally) => clamp(good, 0, size);

function logLikelihood(tally: Tally, share: number): number {
  const [good, chance] = [goodIn(tally), clamp(share, TINY, 1 - TINY)];
  return good * Math.log(chance) + (tally.size - good) * Math.log(1 - chance);
}
