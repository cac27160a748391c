import { maskRule } from './mask-rule.ts';

/** The shortest phone numbers have this many. */
export const FEWEST_DIGITS = 7;

const YEAR = String.raw`(?:19|20)\d\d`;
const DAY = String.raw`[0-3]?\d`;
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct(?:ober)?|nov|dec|(?:sept|nov|dec)ember)';
const date = anyOf(
  `${YEAR}[-./]${DAY}[-./]${DAY}`,
  `${DAY}[-./]${DAY}[-./]${YEAR}`,
  String.raw`${DAY}/${DAY}/\d\d(?!/\d)`,
  String.raw`[01]?\d/${YEAR}`,
  String.raw`\b${MONTH}\.? (?:${DAY},? )?${YEAR}`,
);

const time = anyOf(
  String.raw`[0-2]?\d[:.][0-5]\d ?[-–] ?[0-2]?\d[:.][0-5]\d`,
  String.raw`[0-2]\d[03]0[-–][0-2]\d[03]0`,
  String.raw`[0-2]?\d:[0-5]\d(?::[0-5]\d)?`,
);

const FIGURE = String.raw`(?:\d{1,3}(?:[.,]\d{3}){1,2}|\d{1,9})(?:[.,]\d\d)?`;
const RANGE = `${FIGURE}(?:[-–]${FIGURE})?`;
const CURRENCY = String.raw`\b(?:usd|eur|gbp|jpy|inr|cad|aud|chf|dollars?|euros?|pounds?|yen|rupees?)\b`;
const withCents = String.raw`\d{1,6}\.\d\d(?!\.?\d)`;

export const amount = anyOf(
  String.raw`(?:\p{Sc}|${CURRENCY} )${RANGE}`,
  String.raw`${RANGE} ?(?:\p{Sc}|${CURRENCY})`,
  String.raw`\d{1,3}(?:[. ]\d{3}){1,2},\d\d`,
  withCents,
);

/** These are matched first, and kept, so that they do not count as digits. */
const harmless = String.raw`${anyOf(date, `${YEAR}[-–]${YEAR}`, time, amount)}(?!-?\d)`;
const isHarmless = new RegExp(`^${harmless}$`, 'iu');

const GAP = String.raw`[\p{Zs}\t()./_\p{Pd}]{1,3}`;
/** A run of digits ends before a year in brackets, a date, a price or a time. */
const END = String.raw` (?:\(${YEAR}\)|${anyOf(date, withCents)}(?![ -]?\d))`;
const digits = String.raw`\+?\(?\p{Nd}(?:(?!${END})(?:${GAP})?\p{Nd}(?!\d?:[0-5]\d))*`;

/** Commas also make lists, so they count only between single digits or a number's usual groups. */
const dictated = anyOf(
  String.raw`\d(?:, ?\d\b){${FEWEST_DIGITS - 1},}`,
  String.raw`\d{3}, \d{3}, \d{4}\b`,
  String.raw`(?!${YEAR})\d{4}(?:, \d{4}){3}\b`,
);

export const typedNumbers = maskRule(anyOf(harmless, dictated, digits), (found) => {
  const count = found.match(/\p{Nd}/gu)?.length ?? 0;
  if (count < FEWEST_DIGITS || isHarmless.test(found)) return undefined;
  if (found.startsWith('+')) return 'phone';
  if (count >= 13 && count <= 19) return 'card';
  return count <= 11 && /\P{Nd}/u.test(found) ? 'phone' : 'number';
});

function anyOf(...patterns: string[]): string {
  return `(?:${patterns.join('|')})`;
}
