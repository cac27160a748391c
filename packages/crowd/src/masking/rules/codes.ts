// Numbers that are too short or too mixed to be recognised without the words that lead up to them,
// in their own turn or in the question before it.

import { anyOf, type Rule, spanOf, words } from '../rule.ts';
import { digitByDigit, figuresOf } from './spoken-numbers.ts';
import { amount } from './typed-numbers.ts';

/** In one piece, or in groups of four. */
const iban = String.raw`\b[a-z]{2}\d{2}(?:[a-z]{0,4}\d[a-z\d]{6,29}|(?: [a-z]{4})?(?: (?=[a-z]{0,3}\d)[a-z\d]{4}){2,7}(?: \d[a-z\d]{0,2})?)\b`;

const IBAN = new RegExp(iban, 'gi');
const SHORTEST_IBAN = 15;

const ENDS = '(?:that |which )?end(?:s|ing|ed)(?: in| with)?(?: the)?(?: digits| numbers)?';
const LEAD_IN = String.raw`(?:[ _-]?(?:number|num|no|id|digits|code)\.?)?(?: (?:on|of|for) (?:the|my|your)(?: \w{1,12}){1,2}?)?(?:['’]s|,? (?:it['’]s|it is)| is| are| was|,? \(?${ENDS})?[ :#="'\\*_\x60(]{1,8}`;
/** "Credit my account 250 dollars" names a sum, but "account 12345678 USD" does not. */
const SMALL_SUM = String.raw`(?=\d{1,4}\b)${anyOf(amount, String.raw`\d+ (?:times|days|weeks|months|years|points)`)}(?!\d)`;
const CODE = String.raw`(?!${SMALL_SUM})[a-z]{0,5}-?\d(?:[a-z\d]|[ -](?=\d)){2,40}`;
const VALUE = `(?<value>${CODE}|${digitByDigit})`;

const LEADS = {
  card: 'card|visa|mastercard|amex|cvv2?|cvc|security code|on the back|pin|last (?:four|4)',
  account: 'account|acct|iban|sort code|routing',
  secret: '(?:verification|access|login|one-time|2fa|sms|door|gate) code|otp|passcode',
  id: "ssn|social(?: security)?|passport|(?:driver['’]?s?|driving) licen[cs]e|national insurance|mrn|medical record|(?:user|customer|member|patient|employee|policy|tax|student) (?:id|number)",
};

const KINDS = Object.entries(LEADS).map(([kind, lead]) => ({
  kind,
  announced: new RegExp(`(?<![a-z])(?:${lead})${LEAD_IN}${VALUE}`, 'giu'),
  // Much quicker to compile and to run, and most texts fail it.
  mentioned: new RegExp(lead, 'i'),
  asks: words(lead),
}));
const CARD_ENDING = new RegExp(
  anyOf(
    String.raw`\b${ENDS}[ :*_"'\x60#.…]{1,6}(?!(?:19|20)\d\d)`,
    String.raw`\b(?:one|card),? ${ENDS}[ *]{1,3}`,
    String.raw`(?:(?<![*\w])\*{3}|(?:\\?\*){4}|xxxx|[•●·]{2}|(?<=[\s(])(?:x{1,3}|\.{3}|…)(?=\d))[ -]?`,
  ) + String.raw`(?<value>\d{4})(?![.,:]?\d)`,
  'giu',
);

const ASKS_NUMBER = words('(?:phone|mobile|contact|your) number|digits|(?:the|your) code');
const ANSWER = new RegExp(
  String.raw`(?<![\w\p{Sc}:/.-])(?!${SMALL_SUM})(?:\d(?:[ -]?\d){1,40}(?![:/.]?\w)|${digitByDigit})`,
  'giu',
);
/** In more words than this, a number may be about something else. */
const MOST_OTHER_WORDS = 5;

export const codes: Rule = function* ({ text, asked }) {
  const span = (match: RegExpExecArray, kind: string) => {
    const value = match.groups?.value ?? match[0];
    return spanOf(match, kind, /\d/.test(value) ? undefined : figuresOf(value));
  };
  for (const match of text.matchAll(IBAN)) {
    if (match[0].length >= SHORTEST_IBAN) yield spanOf(match, 'account');
  }
  for (const { kind, announced, mentioned } of KINDS) {
    if (!mentioned.test(text)) continue;
    for (const match of text.matchAll(announced)) yield span(match, kind);
  }
  for (const match of text.matchAll(CARD_ENDING)) yield spanOf(match, 'card');

  const kind = KINDS.find(({ asks }) => asks.test(asked))?.kind;
  if (!kind && !ASKS_NUMBER.test(asked)) return;
  const otherWords = text.replace(ANSWER, '').match(/\p{L}+/gu)?.length ?? 0;
  if (otherWords > MOST_OTHER_WORDS) return;
  for (const match of text.matchAll(ANSWER)) {
    if (otherWords === 0 || match[0].length > 2) yield span(match, kind ?? 'number');
  }
};
