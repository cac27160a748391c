// Numbers as a speech recogniser writes them: "four one two, uh, 555 oh one thirty-four".

import { anyOf, before, type Rule, spanOf, words } from '../rule.ts';
import { FEWEST_DIGITS, IDENTIFIER } from './typed-numbers.ts';

/** From 0 to 9, in English, Spanish, French, German, Italian, Portuguese and Dutch. */
const DIGITS = [
  'zero|oh|cero|zéro|null|nul',
  'one|uno|un|eins|een',
  'two|dos|deux|zwei|zwo|due|dois|twee',
  'three|tres|trois|drei|tre|três|drie',
  'four|cuatro|quatre|vier|quattro|quatro',
  'five|cinco|cinq|fünf|cinque|vijf',
  'six|seis|sechs|sei|meia|zes',
  'seven|siete|sept|sieben|sette|sete|zeven',
  'eight|ocho|huit|acht|otto|oito',
  'nine|nueve|neuf|neun|nove|negen',
];
const TEENS =
  'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const FIGURES = new Map<string, string>([
  ...DIGITS.flatMap((names, value) => names.split('|').map((name) => [name, `${value}`] as const)),
  ...TEENS.map((name, index) => [name, `${10 + index}`] as const),
  ...TENS.map((name, index) => [name, `${index + 2}0`] as const),
  ['hundred', '00'],
  ['thousand', '000'],
]);

const UNIT = anyOf(...DIGITS.slice(1));
const PAIR = anyOf(...TEENS, `${anyOf(...TENS)}(?:[ -]${UNIT})?`);
const DIGIT = String.raw`${anyOf(...DIGITS, 'double', 'triple')}\b`;
const PAUSE = '[ ,.-]{1,2}(?:(?:uh|um|er|erm|ah)[ ,.-]{1,2}){0,2}';
const PART = String.raw`${anyOf(...FIGURES.keys(), 'double', 'triple', String.raw`\d{1,4}(?![:.]\d)`)}\b`;

/** Prices, years and times are spoken in pairs, so it is single digits that mark a private number. */
export const digitByDigit = String.raw`\b${DIGIT}(?:${PAUSE}${DIGIT}){2,}`;

const SPOKEN = new RegExp(
  String.raw`\b${PART}(?:${PAUSE}${PART})+|[〇零一幺二三四五六七八九]{7,}`,
  'gi',
);
const FEWEST_IN_PAIRS = 10;
const hasDigitByDigit = new RegExp(digitByDigit, 'i');
const isTime = new RegExp(`^(?:${UNIT}|ten|eleven|twelve)[ -](?:oh[ -]${UNIT}|${PAIR})$`, 'i');
const TENS_AND_UNIT = words(`(${anyOf(...TENS)})[ -](${UNIT})`, 'g');

/** "Double four twenty-one" is 4421. Other words are dropped. */
export function figuresOf(spoken: string): string {
  const figures = (word: string) => FIGURES.get(word) ?? (/^\d+$/.test(word) ? word : '');
  return spoken
    .toLowerCase()
    .replace(TENS_AND_UNIT, (_, tens, unit) => figures(tens)[0] + figures(unit))
    .replace(/\bdouble (\S+)/g, '$1 $1')
    .replace(/\btriple (\S+)/g, '$1 $1 $1')
    .split(/[ ,.-]+/)
    .map(figures)
    .join('');
}

export const spokenNumbers: Rule = function* ({ text, asked }) {
  for (const match of text.matchAll(SPOKEN)) {
    const { 0: found, index } = match;
    if (!/\p{L}/u.test(found) || found.split(', ').every((piece) => isTime.test(piece))) continue;
    const figures = figuresOf(found) || found;
    const isExpected =
      hasDigitByDigit.test(found) || IDENTIFIER.test(`${asked} ${before(text, index)}`);
    const fewest = isExpected || figures === found ? FEWEST_DIGITS : FEWEST_IN_PAIRS;
    if (figures.length >= fewest) yield spanOf(match, 'number', figures);
  }
};
