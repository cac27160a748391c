import { classOf, isOrdinary } from '../libraries.ts';
import { anyOf, type Rule, spanOf } from '../rule.ts';

/** Vendors mark their keys so that scanners find them. A key that is cut short counts too. */
const PREFIXED = anyOf(
  String.raw`(?:[srp]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_|gsk_|npm_|whsec_|shp[a-z]{2}_|AIza|ya29\.|SG\.)(?=[\w.-]{0,40}[\dA-Z])[\w.-]{9,}[\w-]`,
  String.raw`(?:AKIA|ASIA)[A-Z\d]{12,}`,
  String.raw`eyJ[\w-]{8,}(?:\.[\w-]+){1,4}`,
);

const SECRETS = [
  String.raw`(?<![\w-])${PREFIXED}`,
  String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[\w+/=\\]|\s(?=\s?[\w+/=-]{4}))*(?:-----END [A-Z ]{1,40}-----)?`,
  String.raw`\b(?:[Bb]earer|Basic) (?<value>(?=[\w.~+/-]{0,40}(?:[\d=]|[a-z][A-Z]))[\w.~+/-]{7,}[\w=]=?)`,
  // The host and the user's name in a database's address are private too.
  String.raw`\b(?:(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql|sqlserver)(?:\+\w{1,12})?://|[a-z]{2,12}://[^\s:/@]{0,64}:[^\s/@]{1,128}@)[^\s"'\x60<>\\]*[\w/]`,
  String.raw`\s(?:-u|--user) (?<value>[\w.@-]{1,64}:[^\s]{3,})`,
  String.raw`[?&](?:key|sig|signature|code|X-Amz-Signature)=(?<value>[\w%.~+/-]{8,})`,
].map((source) => new RegExp(source, 'g'));

const LONG_WORD = /(?<![\w+-])[\w+-]{24,}(?:\/[\w+-]+){0,4}={0,2}/g;
/** A random key keeps changing between small letters, capitals and digits. Words in code do not. */
function isRandom(word: string): boolean {
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return /\d/.test(word) && /[a-z]/.test(word) && /[A-Z]/.test(word) && runs > word.length / 3;
}

const NOUN = `(?:pass(?:word|wd|phrase|code|wort)|pwd?|contraseña|mot de passe|senha|(?:api|secret|access|licen[cs]e)[ _-]?key|token|secret)`;
const ANNOUNCED = new RegExp(
  String.raw`(?<![a-z\d])(?<noun>${NOUN})(?<link>(?:(?: (?:for|on|of)(?: \S{1,30}){1,3}?)? (?:is(?: now)?|was|to|ist|es|est)\b|['’]s| -)?)[:= ]{1,3}\**(?=(?<quote>["'\x60“]?)(?<word>(?<=["“])[^\n"”\\]{3,80}(?=["”])|[^\s"'\x60”\\]{3,200}))`,
  'giu',
);
const WORD = /[^\s"'`]{4,200}/g;
const ASKS = new RegExp(String.raw`\b(?:your|the)(?: \w+)? ${NOUN}\b`, 'iu');
/** A longer turn is more than the secret that was asked for. */
const LONGEST_ANSWER = 60;
/** What is said of a password, as in "my password is wrong". */
const STATE =
  /(?:ed|ing|ble|ive)$|^(?:(?:in)?(?:valid|correct|secure)|wrong|right|weak|strong|long|short|old|new|fine|ok|okay|good|bad|safe|blank|empty|gone|lost|stolen|broken|reset|private|secret|different)$/;

const withoutPunctuation = (word: string) => word.replace(/[.,;:?)*]{1,4}$/, '');
const isUnlikeWords = (word: string) => /\d|\p{Ll}\p{Lu}|[@#$%^&_]|!./u.test(word);

export const secrets: Rule = function* ({ text, asked }) {
  const secret = (start: number, word: string) => ({
    start,
    end: start + word.length,
    kind: 'secret',
    identity: word,
  });
  for (const pattern of SECRETS) {
    for (const match of text.matchAll(pattern)) {
      yield spanOf(match, 'secret', match.groups?.value ?? match[0]);
    }
  }
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    if (isRandom(word)) yield secret(index, word);
  }
  for (const { 0: lead, index, groups = {} } of text.matchAll(ANNOUNCED)) {
    const { noun = '', link = '', quote = '', word: rest = '' } = groups;
    const word = withoutPunctuation(rest);
    const start = index + lead.length + quote.length;
    const isStated = /^p/i.test(noun) && /(?:is|now|was)$/.test(link);
    const endsSentence = word !== rest || !text[start + word.length];
    const isPlain =
      isStated && (quote || (endsSentence && !STATE.test(word) && classOf(word) !== 'grammar'));
    const isOdd = word.length > 3 && isUnlikeWords(word) && !isCode(word);
    if (word && (isPlain || isOdd)) yield secret(start, word);
  }
  if (text.length > LONGEST_ANSWER || !ASKS.test(asked)) return;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (isUnlikeWords(word) || (word === text.trim() && isUnknownWord(word))) {
      yield secret(index, withoutPunctuation(word));
    }
  }
};

function isUnknownWord(word: string): boolean {
  return /^\p{L}+$/u.test(word) && !isOrdinary(word);
}

/** `password = os.environ["PW"]` says where a secret is, and not what. */
export function isCode(value: string): boolean {
  return /^(?:YOUR_|your_|\$[{A-Z]|[<{[]|(?:process|os|self|this|req|config|env)\.|[\w.]+[([])/.test(
    value,
  );
}
