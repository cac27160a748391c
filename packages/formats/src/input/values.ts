// Cells and JSON values, as people and spreadsheets write them. A blank is always undefined.

import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { isBlank, isFields } from './fields.ts';
import { LIMITS } from './limits.ts';

/** An id stays as written: "007" is not "7". */
export function idOf(value: unknown, field: string): string | undefined {
  if (isBlank(value)) return undefined;
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return `${value}`;
  if (typeof value !== 'string') {
    const cause = typeof value === 'number' ? 'is a number too long to keep exact' : 'must be text';
    throw invalid(`${field} ${cause}`, 'Put it in quotes.');
  }
  if (value.length <= LIMITS.idLength) return storable(value).trim();
  throw invalid(`${field} is longer than ${LIMITS.idLength} characters`, 'Use a shorter one.');
}

/** PostgreSQL can store neither NUL nor half of a surrogate pair. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Cs}]/gu, (character) => (character === '\0' ? '' : '�'));
}

/** A copy whose JSON is the same in whatever order the keys came, with keys that can be stored. */
export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isFields(value) || value instanceof Date) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [storable(key), withSortedKeys(value[key])]));
}

/** Any value as text, with JSON for what is not a string. */
export function textFrom(value: unknown): string {
  return typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);
}

const DECIMAL = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
/** Thousands that cannot be mistaken: 1,250.5 and 1.250,5 and 1 250. */
const GROUPED =
  /^[-+]?[1-9]\d{0,2}((,\d{3}){1,5}\.\d+|(\.\d{3}){1,5},\d+|([ ']\d{3}){1,5}([.,]\d+)?)$/;
const COMMA_BEFORE_THREE_DIGITS = /^[-+]?[1-9]\d{0,2},\d{3}$/;

/** Whether a comma in a number is sure to be the decimal mark, as it is between semicolons. */
export interface NumberStyle {
  readonly decimalComma?: boolean;
}

/** Undefined for anything that is not a number. */
export function numberIn(value: unknown, style: NumberStyle = {}): number | undefined {
  const typed = textFrom(value).normalize('NFKC').trim().replace('−', '-');
  const text = GROUPED.test(typed) ? typed.replace(/[ ']|[.,](?=.*[.,])/g, '') : typed;
  if (!DECIMAL.test(text)) return undefined;
  if (!style.decimalComma && COMMA_BEFORE_THREE_DIGITS.test(typed)) {
    const [whole, decimal] = [text.replace(',', ''), text.replace(',', '.')];
    throw invalid(`"${text}" could be ${whole} or ${decimal}`, 'Write it without the comma.');
  }
  const number = Number(text.replace(',', '.'));
  return Number.isFinite(number) ? number : undefined;
}

/** How R, pandas, SQL and spreadsheets write a missing value. */
export function isMissing(value: unknown): boolean {
  return isBlank(value) || /^\s*(#?n\/?a|nan|null|none|\\N|-|\{\})\s*$/i.test(textFrom(value));
}

export function numberOf(value: unknown, field: string, style?: NumberStyle): number | undefined {
  const number = numberIn(value, style);
  if (number !== undefined || isMissing(value)) return number;
  const percentage = numberIn(/^(.*)%\s*$/.exec(textFrom(value))?.[1], style);
  if (percentage !== undefined) return percentage / 100;
  throw invalid(`${field} ${quoted(value)} is not a number`, 'Correct it, or leave it empty.');
}

export function flagOf(value: unknown, field: string): boolean | undefined {
  if (isMissing(value)) return undefined;
  const text = textFrom(value).trim();
  if (/^(true|t|yes|y|1([.,]0+)?)$/i.test(text)) return true;
  if (/^(false|f|no|n|0([.,]0+)?)$/i.test(text)) return false;
  throw invalid(`${field} ${quoted(value)} is neither true nor false`, 'Write true or false.');
}
