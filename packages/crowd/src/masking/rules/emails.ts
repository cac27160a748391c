import { type Rule, spanOf } from '../rule.ts';

/** Latin, Greek and Cyrillic. Chinese or Thai words stand right beside an address, with no space. */
const LETTER = 'a-zà-öø-ɏͰ-ӿ';
/** Markdown may escape an underscore or a point. */
const MAILBOX = String.raw`(?:[${LETTER}\d._%+'-]|\\(?=[_.]))`;
/** In a tool's JSON, an address may follow an escape such as \n. */
const START = String.raw`(?:(?<!${MAILBOX}|\\(?=[nrt]))|(?<=\\[nrt]))(?!')`;
const LABEL = String.raw`[${LETTER}\d-]{1,63}`;
const AT = String.raw`(?: ?[@＠] ?|%40|&#64;|&commat;| ?[[({]at[\])}] ?)`;
const DOT = String.raw`(?:\.| ?[[({]dot[\])}] ?)`;
const written = `${MAILBOX}{1,128}${AT}${LABEL}(?:${DOT}${LABEL}){0,8}${DOT}[${LETTER}]{2,24}`;

const SPELLED = '(?:(?:[a-z0-9] ){2,30})?';
const ENDING = String.raw`(?:com|org|net|edu|gov|io|co|uk|de|fr|ca)\b`;
const PROVIDER = '(?:g ?mail|yahoo|hotmail|outlook|icloud|aol|gmx)';
/** "Look at example.com" is no address, so a typed point counts only after a mail provider. */
const DOMAIN = String.raw`(?:${LABEL}(?: dot ${LABEL}){0,3} dot |${PROVIDER} ?[.,] ?(?:co\.)?)${ENDING}`;
const spoken = `${SPELLED}${MAILBOX}{1,64}(?: (?:dot|underscore|dash) ${LABEL}){0,4}(?:(?: at |${AT})${DOMAIN}|${AT}${PROVIDER})`;

const EMAIL = new RegExp(`${START}(?:${written}|${spoken})`, 'gi');
const SIGN = new RegExp(`[@＠]|%40|&#64;|&commat;|[[({]at| dot |${PROVIDER}`, 'i');

export const emails: Rule = function* ({ text }) {
  if (!SIGN.test(text)) return;
  for (const match of text.matchAll(EMAIL)) {
    const address = match[0]
      .toLowerCase()
      .replace(/\bat\b|%40|＠/g, '@')
      .replace(/\bdot\b/g, '.');
    yield spanOf(match, 'email', address.replace(/[ ()[\]{}]/g, ''));
  }
};
