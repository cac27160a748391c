// A name alone does not tell a customer from a film star. So names are found by the words around
// them, and the lexicon says where they start and end.

import { classOf, isOrdinary, type WordClass } from '../libraries.ts';
import {
  ASSISTANT,
  after,
  before,
  LATIN,
  matchAt,
  type Passage,
  type Rule,
  type Span,
  words,
} from '../rule.ts';

const WORD = /\p{L}(?:[\p{L}\p{M}\d]|-(?=[\p{L}\d])|['’](?!(?:s|m|d|ll|ve|t)\b)(?=\p{L})){0,30}/uy;
const PARTICLE = /^(?:van|von|de[nrl]?|d[aiou]s?|l[ae]|bin|ibn|al|el)$/;
const TITLE = String.raw`(?:mr|mrs|ms|miss|mx|dr|prof|herr|frau|señora?|sra?|mme)\.? `;
const LEADING_TITLE = new RegExp(`[*"“]{0,3}(?:${TITLE})?`, 'iuy');
/** Words that end a name or take its place, and that the lexicon lacks or takes for names. */
const NO_NAME =
  /^(?:i|u|im|id|dob|ok|okay|here|there|thanks|everyone|bot|chatbot|ai|buddy|bro|dude|god|date|email|phone|user|customer|name|names|unknown|null|none|n|tv)$/i;
const MOST_WORDS = 4;

/** How sure it is that a name comes next. */
type Certainty = 'certain' | 'likely' | 'possible';

const isCapitalised = (word: string) => /^\p{Lu}/u.test(word);
const isListed = (type: WordClass) => type === 'given' || type === 'family';

function isNamePart(word: string, certainty: Certainty, first: string | undefined): boolean {
  if (NO_NAME.test(word)) return false;
  if (first && /^\p{Lu}$/u.test(word)) return true;
  const type = classOf(word);
  if (isCapitalised(word)) {
    if (first || certainty === 'certain') return type !== 'grammar';
    return isListed(type) || (certainty === 'likely' && type === 'unknown');
  }
  if (first ? isCapitalised(first) : certainty !== 'certain') {
    return !first && certainty === 'likely' && /^\p{Ll}{3}/u.test(word) && type === 'given';
  }
  return isListed(type) || (type === 'unknown' && !/^.$|(?:ed|ing|ly|n['’]?t)$/.test(word));
}

/** Each word is a value of its own, since a dialog goes on with "Jane" or "Ms Doe". */
export function nameAt(text: string, index: number, certainty: Certainty, kind = 'name'): Span[] {
  const spans: Span[] = [];
  let start = index + (matchAt(text, index, LEADING_TITLE)?.[0].length ?? 0);
  let first: string | undefined;
  for (let count = 0; count < MOST_WORDS; count++) {
    const word = matchAt(text, start, WORD)?.[0];
    if (!word) break;
    const end = start + word.length;
    if (!(first && PARTICLE.test(word))) {
      if (!isNamePart(word, certainty, first)) break;
      spans.push({ start, end, kind });
      first ??= word;
    }
    const gap = word.length === 1 && text.startsWith('. ', end) ? 2 : Number(text[end] === ' ');
    if (!gap) break;
    start = end + gap;
  }
  return spans;
}

/** Whether a text is a person's name and nothing else. */
export function isPersonName(text: string): boolean {
  const parts = text.trim().split(/[ ,._]+/);
  if (parts.length > MOST_WORDS || !parts.every((part) => /^[\p{L}'’-]*$/u.test(part)))
    return false;
  const types = parts.map(classOf);
  if (types[0] === 'given') return true;
  if (parts.length < 2 || types.includes('place')) return false;
  return types.some(isListed) || (parts.every(isCapitalised) && !types.includes('common'));
}

export const RELATIVE =
  'wife|husband|partner|spouse|son|daughter|child|kid|mother|father|mom|mum|dad|brother|sister|aunt|uncle|cousin|niece|nephew|grand(?:mother|father|ma|pa|son|daughter)|(?:boy|girl)?friend|fianc[eé]e?|colleague|co-?worker|boss|manager|neighbou?r|roommate|doctor|landlord|tenant|companion';
const GREETING =
  'hi|hello|hey|dear|thanks|thank you|good (?:morning|afternoon|evening)|(?:good)?bye|welcome(?: back)?|(?:meet|help) you|sorry|of course|certainly';
const SELF = /^(?:my name|I\b|I['’]?m|call me|this is|you are)/i;

interface Cue {
  readonly lead: RegExp;
  readonly certainty: Certainty;
  /** What must follow the name. */
  readonly tail?: RegExp;
  /** Small talk has these words before famous names. */
  readonly onlyInService?: true;
  /** One word alone is more likely a product or a place. */
  readonly onlyFull?: true;
}

const lead = (source: string) => new RegExp(`(?<![${LATIN}])(?:${source})`, 'giu');
const IS = "(?: is|['’]s|:)[ :]{1,2}";
const CUES: readonly Cue[] = [
  {
    lead: lead(
      `(?:my|first|last|full|middle|maiden|family|(?:${RELATIVE})['’]?s) (?:sur)?name${IS}|under the name (?:of )?|(?:me llamo|mi nombre es|je m['’]appelle|ich hei(?:ß|ss)e|mein name ist|mi chiamo|meu nome é|меня зовут) `,
    ),
    certainty: 'certain',
  },
  {
    lead: lead(`(?:sur)?names?(?: on (?:the|my) \\w+)?(?:${IS}| to | are )|(?=${TITLE})`),
    certainty: 'certain',
    onlyInService: true,
  },
  { lead: lead(`(?:${GREETING}),? (?=${TITLE})`), certainty: 'certain' },
  {
    lead: lead(
      `(?:I['’]?m|I am|this is|you are) (?=[^ ]{2,30}, (?:your|an?|the) [\\w ]{0,30}(?:assistant|agent|bot))`,
    ),
    certainty: 'certain',
  },
  {
    lead: lead(
      `(?:I['’]?m|I am)(?: called)? |call me |my (?:${RELATIVE})(?:,| is| named| called)? `,
    ),
    certainty: 'likely',
  },
  {
    lead: lead(`(?:${GREETING}),? |(?:regards|sincerely|cheers|best|thanks),\\s{1,3}`),
    certainty: 'likely',
    tail: /^(?: ?[,.!?:\n]|\s*$| (?:how|I)\b)/,
  },
  {
    lead: lead(
      `(?:this is |it['’]s |^(?:(?:${GREETING}), )?)(?=(?:[^ ]{1,30} ){1,3}(?:speaking|calling|here|again))`,
    ),
    certainty: 'likely',
    tail: /^ (?:speaking|calling|here[,.!]|again[,.!])/,
  },
  { lead: lead(`(?<=^|(?:${GREETING})[,.!]? )this is `), certainty: 'possible' },
  {
    lead: lead(
      `this is |(?<=^|(?:${GREETING})[,.!]? )it['’]s (?=[^ ]+ [^ ]+,)|(?:passenger|patient|customer|guest|holder|recipient|travell?er|attn|your (?:${RELATIVE}))(?: is|,)? |on behalf of |(?:booked|booking|reservation|table|is|it['’]s) under |(?:spoke|speaking|talked|chatting) (?:to|with) `,
    ),
    certainty: 'likely',
    onlyInService: true,
  },
  {
    lead: lead(
      String.raw`(?:appointment|booking|reservation|table|room|ticket)(?: is)? for |(?:\p{Sc}[\d,.]{1,12}|send it|ship it|transfer it) to |(?:add|tell|contact|ask for) `,
    ),
    certainty: 'likely',
    onlyInService: true,
    onlyFull: true,
  },
  {
    lead: lead(
      '(?:ticket|seat|certificate|voucher|booking|reservation|appointment|one|another)s? for ',
    ),
    certainty: 'possible',
    onlyInService: true,
  },
];

const CHINESE = /(?:我叫|我的名字[是叫]|姓名[是:：])(?<name>\p{sc=Han}{2,3})/gu;
const ASKS_NAME = words(
  String.raw`your (?:\w+ ){0,3}(?:sur)?name|(?:full|first|last) names?|who am I (?:speaking|talking)|what name|name (?:for|on) the`,
);
const ANSWER = /^\W{0,3}(?:(?:sure|yes|yeah|ok|okay|of course)\W{1,3})?(?:it['’]?s |it is )?/iu;
const SPELLED = /(?<![\p{L}-])\p{Lu}(?:-\p{L}){2,20}(?![\p{L}-])/gu;
const MAKER = words(
  String.raw`(?:I['’]m|I am|I was|you are|model|assistant)[\w ,]{0,40} (?:trained|developed|created|built|made|powered) by(?= )`,
  'g',
);

const TWO_CAPITALISED =
  /(?<![\p{L}\p{N}'’-])(?=(\p{Lu}\p{Ll}{1,20}) (?:\p{Lu}\. |(?:van|von|de[nrl]?|d[aio]|la|bin|al) ){0,2}(\p{Lu}[\p{Ll}'’][\p{L}'’]{0,20}))/gu;
const PUBLIC = words(
  'films?|movies?|star(?:s|ring)|act(?:or|ress)s?|direct(?:or|ed)|cast|songs?|albums?|singer|artist|music|band|concerts?|tour|novels?|author|series|episode|president|player|fan|watch(?:ed|ing)|play(?:ed|ing|list)|wrote|written by',
);
/** "A table at Joe Allen", "John Wayne Airport". A field called `name` is left to the rule for fields. */
const BEFORE_THING =
  /(?:\b(?:(?:at|in|near) (?:[\w']+ ){0,3}or|at|in|near|the|an?|san|santa|saint|st\.?|fort|los|las|restaurant|hotel|recommend|try|(?:fly|flying|flights?) (?:to|from)) |(?:name|title|brand)\\?": ?\\?")[*"]{0,2}$/i;
const THING =
  /^\S+ (?:\S+ ){1,2}(?:Airport|International|Museum|Hospital|University|Cent(?:er|re)|Street|Road|Avenue|Park|Hotel|Restaurant|Caf[eé]|Grill|Bar|Inn|Stadium|Theat(?:er|re))|^\S+ \S+ (?:is an? (?:\w+ ){0,2}(?:restaurant|hotel|place)|serves)\b/;

function isPublic(text: string, index: number): boolean {
  return PUBLIC.test(`${before(text, index, 60)}${after(text, index, 60)}`);
}

export const names: Rule = function* (passage) {
  const { text, speaker, asked, subject } = passage;
  const isService = subject === 'service';
  // A tool's result has fields, and its other names are mostly those of products and places.
  if (speaker !== 'tool') yield* announcedNames(passage);
  for (const { 0: found, index, groups } of text.matchAll(CHINESE)) {
    const end = index + found.length;
    yield { start: end - (groups?.name?.length ?? 0), end, kind: 'name' };
  }
  if (ASKS_NAME.test(asked)) {
    const start = ANSWER.exec(text)?.[0].length ?? 0;
    const answer = nameAt(text, start, isService ? 'certain' : 'likely');
    if (/^(?:[,.!\n]|\s*$| and\b)/.test(after(text, answer.at(-1)?.end ?? 0))) yield* answer;
  }
  if (!isService) return;
  for (const { 0: letters, index } of text.matchAll(SPELLED)) {
    yield { start: index, end: index + letters.length, kind: 'name' };
  }
  for (const { 1: first = '', 2: second = '', index } of text.matchAll(TWO_CAPITALISED)) {
    if (BEFORE_THING.test(before(text, index)) || THING.test(after(text, index))) continue;
    const [type, next] = [classOf(first), classOf(second)];
    const isName = type === 'given' ? next !== 'grammar' : type === 'unknown' && next === 'family';
    // The lexicon lists some places and famous people whole.
    const isKnown = classOf(`${first} ${second}`) !== 'unknown';
    if (isName && !isKnown && !isPublic(text, index)) yield* nameAt(text, index, 'likely');
  }
};

/** "Passenger DF89BM", or "change the name to flight", since the lexicon lacks many plain words. */
function isCodeOrWord(word: string): boolean {
  return !/^\p{Lu}\P{Lu}/u.test(word) && !isListed(classOf(word));
}

function* announcedNames({ text, speaker, subject }: Passage): Iterable<Span> {
  const isAssistant = speaker === 'system' || speaker === 'instruction';
  for (const { lead, certainty, tail, onlyInService, onlyFull } of CUES) {
    if (onlyInService && subject !== 'service') continue;
    for (const { 0: cue, index } of text.matchAll(lead)) {
      if (onlyInService && isPublic(text, index)) continue;
      const isOwn = isAssistant && SELF.test(cue);
      const spans = nameAt(text, index + cue.length, certainty, isOwn ? ASSISTANT : 'name');
      const last = spans.at(-1);
      const found = spans.map(({ start, end }) => text.slice(start, end));
      if (onlyFull && (found.length < 2 || found.some(isOrdinary))) continue;
      if (onlyInService && found[0] && isCodeOrWord(found[0])) continue;
      if (last && (!tail || tail.test(after(text, last.end)))) yield* spans;
    }
  }
  if (!isAssistant) return;
  for (const { 0: cue, index } of text.matchAll(MAKER)) {
    const start = index + cue.length + 1;
    if (isCapitalised(after(text, start, 1))) yield* nameAt(text, start, 'certain', ASSISTANT);
  }
}
