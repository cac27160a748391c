import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { DAY_SECONDS, HOUR_SECONDS } from '@dialometer/core/time';
import { isMissing, type NumberStyle, numberIn, textFrom } from './values.ts';

const ISO_WITH_ZONE = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+]\d\d:\d\d)$/;
const CLOCK = /^(?:(\d{1,3}):)?(\d\d?):(\d\d(?:[.,]\d+)?)$/;
const TWELVE_HOUR_CLOCK = /^\d\d?(:\d\d){1,2} [AP]M$/i;
const YEAR_LAST = /^(\d\d?)[./-](\d\d?)[./-](\d{4}|\d\d)(?:,?\s+(.+))?$/;
/** After the time of day. The zone's name may follow, as in "GMT+0100 (CET)" or "+0800 CST". */
const OFFSET =
  /(:\d\d(?:[.,]\d+)?(?: ?[AP]M)?) *(?:UTC|GMT)?([-+]\d\d?(?::?\d\d)?)(?: [A-Z]{2,5}\b)?(?: ?[([].*[)\]])?/i;
/** The names that Date.parse knows. */
const ZONE_NAME = /(?<![a-z])(Z|UTC|GMT|[ECMP][SD]T)( \d{4})?$/i;
/** As seconds, this would be the year 5138. */
const MILLISECONDS_FROM = 1e11;
/** The years 2000 to 2100, as spreadsheets count days. */
const SERIAL_DAYS = { from: 36_526, to: 73_051 };
const SERIAL_DAY_OF_1970 = 25_569;
/** The years 1990 to 2100, in seconds since 1970. */
const DATES = { from: 631e6, to: 4103e6 };
/** Too large even for nanoseconds. */
const NO_TIME_FROM = 1e20;
const LONGEST_DATE = 100;

const UNREADABLE_DATE =
  'Dates that could not be read gave no start; write them as 2024-02-01T09:30:00+01:00';
export const AMBIGUOUS_DATE =
  'Dates such as 01/02/2024 can be read two ways, and gave no start; write them as 2024-02-01';

/**
 * A time in seconds: since 1970 for a date, else since zero on its clock. A date such as
 * 01/02/2024 has two readings, month first and day first, of which one may be NaN. So has a
 * morning without a date, which may follow midnight.
 */
export function readingsOfTime(value: unknown, style?: NumberStyle): number[] | undefined {
  const exact = isoSeconds(value);
  if (exact) return [exact];
  if (isMissing(value)) return undefined;
  const readings = readingsOf(textFrom(value).normalize('NFKC').trim(), style);
  if (readings.some(Number.isFinite)) return readings;
  throw invalid(
    `${quoted(value)} is not a time`,
    'Write it as 2024-02-01T09:30:00, or in seconds.',
  );
}

/** As `readingsOfTime`, for a column in which a spreadsheet may have left its count of days. */
export function readingsOfTimestamp(value: unknown, style?: NumberStyle): number[] | undefined {
  const exact = isoSeconds(value);
  if (exact) return [exact];
  const days = numberIn(value, style) ?? 0;
  const isSerial = days > SERIAL_DAYS.from && days < SERIAL_DAYS.to && !Number.isInteger(days);
  return isSerial
    ? [Math.round((days - SERIAL_DAY_OF_1970) * DAY_SECONDS)]
    : readingsOfTime(value, style);
}

/** For logs that programs write, whose times have one reading. */
export function timeOf(value: unknown): number | undefined {
  return readingsOfTime(value)?.find(Number.isFinite);
}

/** For a field that may hold something else. Undefined where it is no time. */
export function secondsIn(value: unknown): number | undefined {
  if (typeof value === 'number') return inSeconds(value);
  return typeof value === 'string' && !isMissing(value)
    ? readingsOf(value.trim(), { decimalComma: true }).find(Number.isFinite)
    : undefined;
}

/** As opposed to a count from the start of a dialog. */
export function isDate(seconds: number): boolean {
  return seconds > DATES.from && seconds < DATES.to;
}

export function isoDate(seconds: number | undefined): string | undefined {
  return seconds && isDate(seconds)
    ? new Date(Math.round(seconds * 1000)).toISOString()
    : undefined;
}

/** In ISO 8601. Undefined for what is not a date, and with a note for one that cannot be read. */
export function dateOf(value: unknown, note: (note: string) => void): string | undefined {
  if (!/string|number/.test(typeof value) || isMissing(value)) return undefined;
  const readings = readingsOf(`${value}`.trim(), { decimalComma: true });
  if (!readings.some(Number.isFinite) && /\d{4}/.test(`${value}`)) note(UNREADABLE_DATE);
  if (!isAmbiguousDate(readings)) return isoDate(readings.find(isDate));
  note(AMBIGUOUS_DATE);
  return undefined;
}

export function isAmbiguousDate(readings: readonly number[] = []): boolean {
  return readings.length > 1 && new Set(readings.filter(isDate)).size > 1;
}

export function isLocalTime(value: unknown): boolean {
  return typeof value === 'string' && value.includes(':') && !hasZone(value.trim());
}

function hasZone(text: string): boolean {
  return OFFSET.test(text) || ZONE_NAME.test(text);
}

/** The seconds from one time to another. Of their readings, the right ones lie closest together. */
export function secondsBetween(from: readonly number[], to: readonly number[]): number {
  const spans = from.flatMap((start) => to.map((end) => end - start)).filter(Number.isFinite);
  return toMilliseconds(spans.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0);
}

export function toMilliseconds(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

/** Most times are in ISO 8601, and need none of the work below. */
function isoSeconds(value: unknown): number {
  return typeof value === 'string' && ISO_WITH_ZONE.test(value) ? Date.parse(value) / 1000 : 0;
}

function readingsOf(text: string, style?: NumberStyle): number[] {
  const number = numberIn(text, style);
  if (number !== undefined) return [inSeconds(number)];
  const clock = CLOCK.exec(text);
  if (clock) {
    const [, hours, minutes, seconds = ''] = clock;
    const inHour = Number(minutes) * 60 + Number(seconds.replace(',', '.'));
    return hours ? onClock(Number(hours) * HOUR_SECONDS + inHour) : onShortClock(inHour);
  }
  if (TWELVE_HOUR_CLOCK.test(text)) return onClock(secondsOf(`1/1/1970 ${text}`));
  const [, first, second, year, time = '0:00'] = YEAR_LAST.exec(text) ?? [];
  if (!year) {
    // Date.parse finds a date in almost any text with a number, so a year is required.
    const mayBeDate = /\d{4}/.test(text) && text.length < LONGEST_DATE;
    return [mayBeDate ? secondsOf(text) : Number.NaN];
  }
  // Where dots divide a date, the day comes first.
  if (text.includes(`${first}.${second}.`))
    return [secondsOf(`${second}/${first}/${year} ${time}`)];
  return [`${first}/${second}`, `${second}/${first}`].map((day) =>
    secondsOf(`${day}/${year} ${time}`),
  );
}

/** Logs count in seconds, milliseconds, microseconds or nanoseconds. */
function inSeconds(count: number): number {
  return count < MILLISECONDS_FROM || count > NO_TIME_FROM ? count : inSeconds(count / 1000);
}

function onClock(seconds: number): number[] {
  return seconds < DAY_SECONDS / 2 ? [seconds, seconds + DAY_SECONDS] : [seconds];
}

/**
 * Two numbers are read as minutes and seconds. They may have been hours and minutes, so 00:01 has a
 * second reading that follows 23:59.
 */
function onShortClock(seconds: number): number[] {
  const firstNumber = Math.floor(seconds / 60);
  if (firstNumber === 0) return [seconds, seconds + 24 * 60];
  return [seconds, firstNumber === 23 ? seconds : Number.NaN];
}

/** A time without a zone is taken as UTC, so that every machine reads it alike. */
function secondsOf(text: string): number {
  const spaced = text.replace(/(\d)T(\d)/i, '$1 $2').replace(/(:\d\d),(\d)/, '$1.$2');
  // Date.parse goes by the last zone that it meets, so nothing may follow an offset.
  const zoned = hasZone(spaced) ? spaced.replace(OFFSET, '$1 GMT$2') : `${spaced} UTC`;
  return Date.parse(zoned) / 1000;
}
