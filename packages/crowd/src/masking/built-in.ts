// Each pattern starts only where its first run of characters starts, or has bounded repeats, so
// that masking takes time in proportion to the text.

import { type MaskRule, maskRule } from './mask-rule.ts';
import { digitByDigit, spokenNumbers } from './spoken-numbers.ts';
import { amount, typedNumbers } from './typed-numbers.ts';

const MAILBOX = String.raw`[\p{L}\p{N}._%+'-]`;
const LABEL = String.raw`[\p{L}\p{N}-]{1,63}`;
const AT = String.raw`(?:@|＠|%40|\\u0040| @ | ?[[(]at[\])] ?)`;
const writtenEmail = String.raw`(?<!${MAILBOX})${MAILBOX}+${AT}${LABEL}(?:\.${LABEL}){0,8}\.\p{L}{2,24}`;

const SPELLED = String.raw`(?:(?:[\p{L}\p{N}] ){2,30})?`;
const ENDING = String.raw`(?:com|org|net|edu|gov|io|co|uk|de|fr|ca)\b`;
/** "Look at example.com" is no address, so a typed point counts only after a mail provider. */
const DOMAIN = String.raw`(?:${LABEL}(?: dot ${LABEL}){0,3} dot |(?:g ?mail|yahoo|hotmail|outlook|icloud|aol|gmx) ?\. ?(?:co\.)?)${ENDING}`;
const spokenEmail = `(?<!${MAILBOX})${SPELLED}${MAILBOX}{1,64}(?: (?:dot|underscore|dash) ${LABEL}){0,4}(?: at |${AT})${DOMAIN}`;

/** In one piece, or in groups of four. */
const iban = String.raw`\b[a-z]{2}\d{2}(?:[a-z]{0,4}\d[a-z\d]{6,29}|(?: [a-z]{4})?(?: (?=[a-z]{0,3}\d)[a-z\d]{4}){2,7}(?: \d[a-z\d]{0,2})?)\b`;

const LEAD_IN = String.raw`(?:[ _-]?(?:number|num|no|id|digits)\.?)?(?:['’]s|,? (?:it['’]s|it is)| is| are| was| ends (?:in|with)| ending(?: in| with)?)?[ :#="'\\]{1,6}`;
/** "Credit my account 250 dollars" names a sum, but "account 12345678 USD" does not. */
const SMALL_SUM = String.raw`(?=\d{1,4}\b)${amount}(?!\d)`;
const CODE = String.raw`(?!${SMALL_SUM})[a-z]{0,5}-?\d(?:[a-z\d]|[ -](?=\d)){2,40}`;

/** Too short or too mixed to be recognised without the words that lead up to it. */
const announced = (words: string) =>
  String.raw`(?=[a-z\d])(?<=(?<![a-z])(?:${words})${LEAD_IN})(?:${CODE}|${digitByDigit})`;

export const builtInRules: readonly MaskRule[] = [
  maskRule(`${writtenEmail}|${spokenEmail}`, () => 'email'),
  maskRule(iban, (found) => (found.length >= 15 ? 'account' : undefined)),
  maskRule(announced('account|acct|iban|sort code|routing'), () => 'account'),
  maskRule(
    announced('card|visa|mastercard|amex|cvv|cvc|security code|pin|last (?:four|4)|[*x•]{4}'),
    () => 'card',
  ),
  typedNumbers,
  spokenNumbers,
];
