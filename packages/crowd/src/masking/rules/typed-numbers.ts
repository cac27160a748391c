import { sumOf } from '@dialometer/core/collections';
import { after, anyOf, before, type Passage, type Rule, spanOf, words } from '../rule.ts';
import { MONTH } from './birth-dates.ts';

/** The shortest phone numbers have this many. */
export const FEWEST_DIGITS = 7;

const YEAR = String.raw`(?:19|20)\d\d`;
const DAY = String.raw`[0-3]?\d`;
const date = anyOf(
  `${YEAR}[-./]${DAY}[-./]${DAY}`,
  `${DAY}[-./]${DAY}[-./]${YEAR}`,
  String.raw`${DAY}/${DAY}/\d\d(?!/\d)`,
  String.raw`${DAY}\.[01]?\d\.\d\d(?!\.\d)`,
  String.raw`[01]?\d/${YEAR}`,
  String.raw`\b${MONTH}\.? (?:${DAY},? )?${YEAR}`,
);

const time = anyOf(
  String.raw`[0-2]?\d[:.][0-5]\d ?[-–] ?[0-2]?\d[:.][0-5]\d`,
  String.raw`[0-2]\d[03]0[-–][0-2]\d[03]0`,
  String.raw`[0-2]?\d:[0-5]\d(?::[0-5]\d)?`,
);

const FIGURE = String.raw`(?:\d{1,3}(?:[.,]\d{3}){1,4}|\d{1,3}(?: \d{3}){1,2}(?! ?\d)|\d{1,9})(?:[.,]\d\d)?`;
const RANGE = `${FIGURE}(?:[-–]${FIGURE})?`;
const CURRENCY = String.raw`\b(?:usd|eur|gbp|jpy|inr|cad|aud|chf|cny|rmb|idr|vnd|krw|brl|mxn|rub|pln|sek|rp|rs|kr|won|yuan|pesos?|rupiah|dollars?|euros?|pounds?|yen|rupees?)\b`;
const withCents = String.raw`\d{1,6}\.\d\d(?!\.?\d)`;

export const amount = anyOf(
  String.raw`(?:\p{Sc} ?|${CURRENCY}\.? |\brp)${RANGE}`,
  String.raw`${RANGE} ?(?:\p{Sc}|[円元원đ]|${CURRENCY})`,
  String.raw`\d{1,3}(?:[. ]\d{3}){1,2},\d\d`,
  withCents,
);

/** These are matched first, and kept, so that they do not count as digits. */
const harmless = String.raw`${anyOf(date, String.raw`${YEAR}[-–/]${YEAR}|(?:1[5-9]|20)\d\d(?=\. )`, time, amount)}(?!-?\d)`;
const isHarmless = new RegExp(`^${harmless}$`, 'iu');

const GAP = String.raw`[\p{Zs}\t()./_\p{Pd}]{1,3}`;
/** A run of digits ends before a year in brackets, a date, a price or a time. */
const END = String.raw` (?:\(${YEAR}\)|${anyOf(date, withCents)}(?![ -]?\d))`;
const digits = String.raw`\+?\(?\p{Nd}(?:(?!${END})(?:${GAP})?\p{Nd}(?!\d?:[0-5]\d))*`;

/** Commas also make lists, so they count only between single digits or a number's usual groups. */
const dictated = anyOf(
  String.raw`\d(?:, ?\d\b){${FEWEST_DIGITS - 1},}`,
  String.raw`\d{3}, ?\d{3}, ?\d{4}\b`,
  String.raw`(?!${YEAR})\d{4}(?:, ?\d{4}){3}\b`,
  String.raw`(?<![^\n ])\d{3,5}(?: ?\r?\n\d{3,6}(?![^\r\n]))+`,
);

const NUMBER = new RegExp(anyOf(harmless, dictated, digits), 'giu');

/** Words after which any long number identifies someone or something. */
export const IDENTIFIER = words(
  'number|no|id|order|account|card|(?:tele)?phone|tel|mobile|cell|call|ring|text|reach|whatsapp|fax|ssn|passport|dni|reference|ref|tracking|ticket|invoice',
);
const MEASURED =
  /(?:(?<![a-z])(?:version|build|isbn(?:-1[03])?|sizes?|scores?|total|amount|price|balance|count|population(?: of \w+)?)(?: of| is)?[\\": ]{1,4}|\bv|\b0x[\da-f]*)$/i;
/** A UUID or a hash has runs of digits by chance. */
const HASH = /\d[a-f]+\d.*[a-f]|[a-f].*\d[a-f]+\d/i;
const UNIT =
  /^ ?(?:%|(?:people|views|users|rows|years|bytes|[kmg]b|ms|seconds|k?m|kg|miles|tons|steps|points)\b)/i;
const OPERATOR = `(?: ?[*×÷^] ?| [+/x] | (?:times|plus|minus|divided by|multiplied by) )`;
const OPERATOR_BEFORE = new RegExp(String.raw`[\d)](?:${OPERATOR}| ?= ?\**)$`, 'u');
const OPERATOR_AFTER = new RegExp(String.raw`^${OPERATOR}\(?\d`, 'u');
const CALCULATION = new RegExp(
  String.raw`\d${OPERATOR}\(?\d|\d[+x]\d|\d - \d+ ?[=?]|\b(?:factorial|squared|cubed|power of|calculate|multiply|divide|product of|sum of|how many \w+ (?:are )?in)\b`,
  'iu',
);
const CODE = /```[^`]*(?:`{1,2}[^`]+)*(?:```)?|`(?=[^`\n]{0,200}[=(])[^`\n]{1,200}`/g;
const PHONE_SHAPED = /^\d{3}\D+\d{3,4}\D+\d{4}$|^\d(?:\D+\d)+$/;
const ASSIGNMENT = /(?:\w (?:[<>]=?|[=!]==?|[-+*/%:]?=) |[a-z]\(|(?:^|\n) *return )$/i;

const WHOLE_NUMBER = /^\(?[1-9]\d*$/;
/** But not 555.0134, which is a phone number. */
const DECIMAL = /^(?!\d{3}\.\d{4}$)\(?\d+\.\d+$/;
const THOUSANDS = /^(?:\d{1,2}(?:\.\d{3}){2}|\d(?:[. ]\d{3}){2,}|[1-9][\d. ]*00[. ]?000)$/;
const BINARY = /^[01]{8}[01 ]*$/;
const SUBTRACTION = /^\(?(?:[1-9]\d{0,3} - )+[1-9]\d{0,3}$/;
/** The major card networks' numbers start so. */
const CARD_ISSUER = /^[3-6]/;
const PRIVATE_VARIABLE = /phone|tel|ssn|card/i;

export const typedNumbers: Rule = function* (passage) {
  const { text } = passage;
  if (!/\p{Nd}/u.test(text)) return;
  const blocks = text.matchAll(CODE);
  let block = blocks.next().value;
  for (const match of text.matchAll(NUMBER)) {
    const { 0: found, index } = match;
    if (found.length < FEWEST_DIGITS) continue;
    const figures = found.replace(/\P{Nd}/gu, '');
    if (figures.length < FEWEST_DIGITS || isHarmless.test(found)) continue;
    while (block && block.index + block[0].length <= index) block = blocks.next().value;
    const isInCode = block !== undefined && block.index < index;
    const kind = kindOf(found, figures);
    if (!isQuantity(match, passage, kind, isInCode)) yield spanOf(match, kind);
  }
};

function kindOf(found: string, figures: string): string {
  if (found.startsWith('+')) return 'phone';
  if (figures.length >= 13 && figures.length <= 19 && passesLuhn(figures)) return 'card';
  return figures.length <= 11 && found !== figures ? 'phone' : 'number';
}

/** The check digit of ISO/IEC 7812. */
function passesLuhn(figures: string): boolean {
  const doubled = [...figures].reverse().map((figure, place) => Number(figure) * (1 + (place % 2)));
  return sumOf(doubled, (value) => (value > 9 ? value - 9 : value)) % 10 === 0;
}

/** Whether the number counts or measures something, which a rater must be able to check. */
function isQuantity(
  { 0: found, index }: RegExpExecArray,
  { text, asked, userSaid, speaker, toolName = '' }: Passage,
  kind: string,
  isInCode: boolean,
): boolean {
  const lead = before(text, index, 32);
  const tail = after(text, index + found.length, 24);
  const isPlain = WHOLE_NUMBER.test(found);
  if (found.startsWith('+')) return false;
  if (MEASURED.test(lead) || UNIT.test(tail)) return true;
  const around = [/[\da-f-]*$/i.exec(lead), found, /^[\da-f-]*/i.exec(tail)].join('');
  if (HASH.test(around) && /^[\d-]+$/.test(found) && kind !== 'card') return true;
  if (isPlain && (OPERATOR_BEFORE.test(lead) || OPERATOR_AFTER.test(tail))) return true;
  if (DECIMAL.test(found)) return true;
  if (kind === 'card' && CARD_ISSUER.test(found)) return false;
  const isCode = isInCode || ASSIGNMENT.test(lead);
  if (isCode && (isPlain || /^[\d_]+$/.test(found)) && !PRIVATE_VARIABLE.test(lead)) return true;
  if (IDENTIFIER.test(`${asked} ${lead}`)) return false;
  if (THOUSANDS.test(found) || BINARY.test(found)) return true;
  if (SUBTRACTION.test(found) && !PHONE_SHAPED.test(found)) return true;
  if (!isPlain) return isSeries(found);
  return (
    (speaker !== 'user' && (CALCULATION.test(userSaid) || /calc|math/i.test(toolName))) ||
    CALCULATION.test(before(text, index))
  );
}

/** Sizes, years or scores: short numbers that keep rising or falling. */
function isSeries(found: string): boolean {
  const items = found.split(/\s+[-–/]?\s*|, ?|\//);
  if (items.length < 3 || !items.every((item) => /^[1-9]\d{0,3}(?:\.\d)?$/.test(item)))
    return false;
  const steps = items.slice(1).map((item, place) => Number(item) - Number(items[place]));
  return (
    !PHONE_SHAPED.test(found) &&
    (steps.every((step) => step > 0) || steps.every((step) => step < 0))
  );
}
