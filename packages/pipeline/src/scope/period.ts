import { DialometerError, invalid } from '@dialometer/core/error';
import { counted, quoted } from '@dialometer/core/phrases';
import type { Settings } from '@dialometer/core/settings';
import { countByPeriod, type Period } from '@dialometer/store/period';
import { DateTime, Info } from 'luxon';
import type { Workspace } from '../workspace/workspace.ts';

/** Each is a date, a time in ISO 8601, or a span back from now such as `7d`. */
export interface PeriodOptions {
  readonly since?: string | undefined;
  /** A date counts to its end. */
  readonly until?: string | undefined;
}

export type CalendarUnit = 'day' | 'week';

const SPAN_UNITS: Record<string, string> = { h: 'hours', d: 'days', w: 'weeks' };

export function timeZoneOf({ timeZone = 'UTC' }: Settings): string {
  if (timeZone === 'UTC' || Info.isValidIANAZone(timeZone)) return timeZone;
  const remedy = 'Give timeZone in the settings a name such as "Europe/Berlin".';
  throw invalid(`There is no time zone ${quoted(timeZone)}`, remedy);
}

export function periodOf(settings: Settings, { since, until }: PeriodOptions): Period {
  const zone = timeZoneOf(settings);
  return { since: instantOf(since, zone, 'start'), until: instantOf(until, zone, 'end') };
}

/** Of the day or the week that starts on this date. */
export function lastDayOf(date: string, unit: CalendarUnit = 'day'): string {
  return DateTime.fromISO(date, { zone: 'UTC' }).endOf(unit).toISODate() as string;
}

/** Refuses a period without dialogs, about which nothing could be said. */
export async function resolvePeriod(
  { db, settings, reporter }: Pick<Workspace, 'db' | 'settings' | 'reporter'>,
  corpusId: number,
  { since, until }: PeriodOptions,
): Promise<Period> {
  if (since === undefined && until === undefined) return {};
  const zone = timeZoneOf(settings);
  const period = periodOf(settings, { since, until });
  const { inside, untimed, last } = await countByPeriod(db, corpusId, period);
  if (!last) {
    throw new DialometerError('not-found', 'No dialog of this corpus says when it started', {
      remedy: 'Import the logs again with their times, or leave the period out.',
    });
  }
  if (inside === 0) {
    throw new DialometerError('not-found', 'No dialog started in that period', {
      remedy: `Give another. The newest dialog is from ${DateTime.fromJSDate(last, { zone }).toISODate()}.`,
    });
  }
  if (untimed > 0)
    reporter.warn(`The period leaves out ${counted(untimed, 'dialog')} without a time.`);
  return period;
}

/** `side` says which end of its day a date stands for. */
function instantOf(text: string | undefined, zone: string, side: 'start' | 'end') {
  if (text === undefined) return undefined;
  const plain = text.trim();
  const [, amount, letter = ''] = /^(\d{1,5})\s*([hdw])$/.exec(plain.toLowerCase()) ?? [];
  const unit = SPAN_UNITS[letter];
  if (unit)
    return DateTime.now()
      .minus({ [unit]: Number(amount) })
      .toJSDate();

  const time = DateTime.fromISO(plain.replace(' ', 'T'), { zone });
  // ISO 8601 also has forms such as "2026" and "14:00", which are more likely slips.
  const date = /^\d{4}-\d\d-\d\d/.exec(plain)?.[0];
  if (time.isValid && date) {
    return time.plus({ days: side === 'end' && plain === date ? 1 : 0 }).toJSDate();
  }
  throw invalid(
    `${quoted(text)} is not a time`,
    'Give a date such as 2026-03-09, a time such as 2026-03-09T14:00, or a span such as 12h, 7d or 4w.',
  );
}

const DAY_SECONDS = 86_400;

/** The date of the day or week that a time lies in, given in seconds. Weeks start on Monday. */
export function calendarOf(zone: string, unit: CalendarUnit): (seconds: number) => string {
  // Asking the time zone about each dialog would take seconds.
  const known = new Map<number, { start: number; end: number; date: string }[]>();
  return (seconds) => {
    const utcDay = Math.floor(seconds / DAY_SECONDS);
    const spans = known.get(utcDay) ?? [];
    const span = spans.find(({ start, end }) => start <= seconds && seconds < end);
    if (span) return span.date;
    const start = DateTime.fromSeconds(seconds, { zone }).startOf(unit);
    const end = start.plus({ [unit]: 1 }).startOf(unit);
    const date = start.toISODate() as string;
    known.set(utcDay, [...spans, { start: start.toSeconds(), end: end.toSeconds(), date }]);
    return date;
  };
}
