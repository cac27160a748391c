// Each pattern starts only where its first run of characters starts, or has bounded repeats, so
// that masking takes time in proportion to the text.

export interface MaskRule {
  /** Global. */
  readonly pattern: RegExp;
  /** The name that stands in place of a match, or undefined to leave it. */
  name(found: string): string | undefined;
}

const FEWEST_DIGITS = 7;

const MAILBOX = String.raw`[\p{L}\p{N}._%+'-]`;
const LABEL = String.raw`[\p{L}\p{N}-]{1,63}`;
const AT = String.raw`(?:@|＠|%40|\\u0040| @ | ?[[(]at[\])] ?)`;
const writtenEmail = String.raw`(?<!${MAILBOX})${MAILBOX}+${AT}${LABEL}(?:\.${LABEL}){0,8}\.\p{L}{2,24}`;
const spokenEmail = String.raw`(?<!${MAILBOX})${MAILBOX}{1,64}(?: (?:dot|underscore|dash) ${LABEL}){0,4} at ${LABEL}(?: dot ${LABEL}){0,3} dot (?:com|org|net|edu|gov|io|co|uk|de|fr|ca)\b`;

/** In one piece, or in groups of four. */
const iban = String.raw`\b[a-z]{2}\d{2}(?:[a-z]{0,4}\d[a-z\d]{6,29}|(?: [a-z]{4})?(?: (?=[a-z]{0,3}\d)[a-z\d]{4}){2,7}(?: \d[a-z\d]{0,2})?)\b`;

/** Too short or too mixed to be recognised without the words that lead up to it. */
const announced = (words: string) =>
  String.raw`(?=[a-z\d])(?<=(?<![a-z])(?:${words})(?:[ _-]?(?:number|num|no|id)\.?)?(?: is| was| ends (?:in|with)| ending(?: in| with)?)?[ :#="'\\]{1,6})[a-z]{0,5}-?\d(?:[a-z\d]|[ -](?=\d)){2,40}`;

const DIGIT_WORD = '(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple)';
const spokenDigits = String.raw`\b${DIGIT_WORD}(?:[ ,.-]{1,2}${DIGIT_WORD}\b){${FEWEST_DIGITS - 1},}`;

// Dates, times and amounts are matched first, and kept, so that they do not count as digits.
const YEAR = String.raw`(?:19|20)\d\d`;
const DAY = String.raw`[0-3]?\d`;
const harmless = String.raw`(?:${YEAR}[-./]${DAY}[-./]${DAY}|${DAY}[-./]${DAY}[-./]${YEAR}|${YEAR}[-–]${YEAR}|[0-2]?\d[:.][0-5]\d ?[-–] ?[0-2]?\d[:.][0-5]\d|[0-2]?\d:[0-5]\d(?::[0-5]\d)?|[$€£]\d{1,9}(?:\.\d\d)?|\d{1,6}\.\d\d(?!\.\d))(?!-?\d)`;
const GAP = String.raw`[\s()./\p{Pd}]{1,3}`;
/** A run of digits ends before a year in brackets, and before a time. */
const digits = String.raw`\+?\(?\p{Nd}(?:(?! \(${YEAR}\))(?:${GAP})?\p{Nd}(?!\d?:[0-5]\d))*`;
const dictatedDigits = String.raw`\d(?:, ?\d\b){${FEWEST_DIGITS - 1},}`;
const isHarmless = new RegExp(`^${harmless}$`, 'u');

function nameOfNumber(found: string): string | undefined {
  const count = found.match(/\p{Nd}/gu)?.length ?? 0;
  if (count < FEWEST_DIGITS || isHarmless.test(found)) return undefined;
  if (found.startsWith('+')) return 'phone';
  if (count >= 13 && count <= 19) return 'card';
  return count <= 11 && /\P{Nd}/u.test(found) ? 'phone' : 'number';
}

function rule(source: string, name: MaskRule['name']): MaskRule {
  return { pattern: new RegExp(source, 'giu'), name };
}

export const builtInRules: readonly MaskRule[] = [
  rule(`${writtenEmail}|${spokenEmail}`, () => 'email'),
  rule(iban, (found) => (found.length >= 15 ? 'account' : undefined)),
  rule(announced('account|acct|iban|sort code|routing'), () => 'account'),
  rule(announced('card|visa|mastercard|amex|cvv|cvc|security code|pin'), () => 'card'),
  rule(`${harmless}|${dictatedDigits}|${digits}`, nameOfNumber),
  rule(spokenDigits, () => 'number'),
];
