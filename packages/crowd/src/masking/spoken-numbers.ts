// Numbers as a speech recogniser writes them in English: "four one two, uh, 555 oh one thirty-four".

import { maskRule } from './mask-rule.ts';
import { FEWEST_DIGITS } from './typed-numbers.ts';

const UNIT = '(?:one|two|three|four|five|six|seven|eight|nine)';
const TEEN = '(?:ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)';
const TENS = '(?:twen|thir|for|fif|six|seven|eigh|nine)ty';
const PAIR = `(?:${TEEN}|${TENS}(?:[ -]${UNIT})?)`;
const DIGIT = String.raw`(?:zero|oh|double|triple|${UNIT})\b`;
const PAUSE = '[ ,.-]{1,2}(?:(?:uh|um|er|erm|ah)[ ,.-]{1,2}){0,2}';

const PART = String.raw`(?:${PAIR}|${DIGIT}|hundred|thousand|\d{1,4}(?![:.]\d))\b`;

/** Prices, years and times are spoken in pairs, so it is single digits that mark a private number. */
export const digitByDigit = String.raw`\b${DIGIT}(?:${PAUSE}${DIGIT}){2,}`;

const CARD_DIGITS = 15;
const parts = new RegExp(PART, 'gi');
const isDigit = new RegExp(`^${DIGIT}$`, 'i');
const hasDigitByDigit = new RegExp(digitByDigit, 'i');
const isTime = new RegExp(`^(?:${UNIT}|ten|eleven|twelve)[ -](?:oh[ -]${UNIT}|${PAIR})$`, 'i');

export const spokenNumbers = maskRule(String.raw`\b${PART}(?:${PAUSE}${PART})+`, (found) => {
  const isTyped = !/[a-z]/i.test(found);
  if (isTyped || found.split(', ').every((piece) => isTime.test(piece))) return undefined;
  let count = 0;
  for (const [part] of found.matchAll(parts)) count += digitsIn(part);
  const fewest = hasDigitByDigit.test(found) ? FEWEST_DIGITS : CARD_DIGITS;
  return count >= fewest ? 'number' : undefined;
});

function digitsIn(part: string): number {
  if (/\d/.test(part)) return part.length;
  return isDigit.test(part) ? 1 : 2;
}
