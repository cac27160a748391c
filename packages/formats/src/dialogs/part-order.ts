// The order and the times of the parts of one dialog.

import { HOUR_SECONDS } from '@dialometer/core/time';
import type { Part } from './piece.ts';

export interface Timed {
  readonly part: Part;
  /** In seconds, by the reading that fits the dialog. */
  time: number | undefined;
}

type WithTime = Timed & { time: number };

/** Within the hour that comes twice, a longer step back or a longer silence marks the clock's change. */
const CHANGE_SIGNS = { stepBackSeconds: 15 * 60, silenceSeconds: 45 * 60 };

/** By number, else by time, else as they were read. `reading` is that of all dates, if it is known. */
export function inOrder(parts: readonly Part[], reading?: number): Timed[] {
  const timedBy = (reading: number) =>
    // The spool's JSON has turned NaN into null.
    parts.map((part) => ({ part, time: part.time && (part.time.at(reading) ?? Number.NaN) }));
  // Of the two readings of a time, the right one keeps a dialog that passes midnight short.
  const [first, second] = [timedBy(reading ?? 0), timedBy(reading ?? -1)];
  const timed =
    Number.isNaN(lengthOf(first)) || lengthOf(second) < lengthOf(first) ? second : first;
  const isNumbered = parts.every(({ number }) => number !== undefined);
  const byNumber = (a: Timed, b: Timed) =>
    isNumbered ? (a.part.number ?? 0) - (b.part.number ?? 0) : 0;
  if (!timed.every(hasTime)) return timed.sort(byNumber);
  if (parts.every(({ lacksZone }) => lacksZone)) undoClockChange(timed.sort(byNumber));
  return timed.sort((a, b) => byNumber(a, b) || a.time - b.time);
}

function hasTime(timed: Timed): timed is WithTime {
  return timed.time !== undefined;
}

export function earliest(timed: readonly Pick<Timed, 'time'>[]): number {
  return timed.reduce((least, { time }) => Math.min(least, time ?? least), Infinity);
}

function lengthOf(timed: readonly Timed[]): number {
  const latest = timed.reduce((most, { time }) => Math.max(most, time ?? most), -Infinity);
  return latest - earliest(timed);
}

/** When summer time ends, an hour comes twice. Moves what was said from its second run on. */
function undoClockChange(timed: readonly WithTime[]): void {
  const hourOf = ({ time }: WithTime) => Math.floor(time / HOUR_SECONDS);
  for (const hour of new Set(timed.filter(({ time }) => mayComeTwice(time)).map(hourOf))) {
    const second = secondRun(timed.filter((one) => hourOf(one) === hour));
    if (second.length === 0) continue;
    for (const one of [...second, ...timed.filter((one) => hourOf(one) > hour)])
      one.time += HOUR_SECONDS;
    return;
  }
}

/** Those after a step back in the rows or, in rows in another order, those before a long silence. */
function secondRun(rows: readonly WithTime[]): WithTime[] {
  const stepsOf = (some: readonly WithTime[]) =>
    some.map(({ time }, at) => time - (some[at - 1]?.time ?? time));
  const steps = stepsOf(rows);
  const back = steps.filter((step) => step < 0);
  const jump = steps.findIndex((step) => step < -CHANGE_SIGNS.stepBackSeconds);
  if (back.length === 1 && jump >= 0) return rows.slice(jump);
  const sorted = rows.toSorted((a, b) => a.time - b.time);
  const silence = stepsOf(sorted).findIndex((step) => step > CHANGE_SIGNS.silenceSeconds);
  return back.length > 0 && silence > 0 ? sorted.slice(0, silence) : [];
}

/**
 * From 1:00 to 4:00 on the last Sunday of October (Europe), or the first of November (North America)
 * or of April (Australia and New Zealand).
 */
function mayComeTwice(seconds: number): boolean {
  const date = new Date(seconds * 1000);
  const [month, day, hour] = [date.getUTCMonth() + 1, date.getUTCDate(), date.getUTCHours()];
  const isChange = month === 10 ? day > 24 : (month === 11 || month === 4) && day <= 7;
  return isChange && date.getUTCDay() === 0 && hour >= 1 && hour < 4;
}
