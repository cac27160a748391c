// Values that their keys give away. The text is scanned and not parsed, so that JSON, JSON inside
// a string or cut short, Python's dictionaries, XML, queries and "Name: Jo" are all read alike.

import { classOf } from '../libraries.ts';
import { matchAt, type Passage, type Span } from '../rule.ts';
import { BIRTH_DATE, dateIdentity } from './birth-dates.ts';
import { isPersonName, nameAt } from './names.ts';
import { isCode } from './secrets.ts';

const PERSON =
  '(?:user|customer|client|patient|passenger|guest|travell?er|member|caller|contact|person|people|employee|student|holder|cardholder|owner|recipient|sender|payee|beneficiary|applicant|buyer|subscriber|attendee|driver|doctor|physician|spouse|child|tenant|insured|kunde|cliente|paciente)s?';
const key = (source: string) => new RegExp(`(?:^| )(?:${source})(?: ?\\d{1,2})?$`);

/** By the last words of a key. The first that fits counts. */
const KINDS: [string, RegExp][] = [
  ['email', key('e ?mails?(?: address)?')],
  ['phone', key('(?:(?:tele)?phone|mobile|cell|tel|fax|msisdn)(?: (?:number|no))?s?')],
  [BIRTH_DATE, key('dob|birth ?(?:date|day|year)|date of birth|born|geburtsdatum')],
  [
    'secret',
    key(
      'pass(?:word|wd|phrase|code)|pwd|secret|(?<!page |next |max )token|(?:api|access|secret|private) ?key|authorization|cookie|security answer',
    ),
  ],
  [
    'card',
    key(
      'last ?(?:four|4)(?: digits)?|last digits|ending in|cv[vc]|pin|(?:card|cc) (?:number|no|num|ending)',
    ),
  ],
  ['account', key('iban|(?:account|routing) (?:number|no)|sort code')],
  [
    'id',
    key(
      `ssn|mrn|passport|user ?name|login|ip(?: address)?|licen[cs]e plate|(?:${PERSON}|passport|licen[cs]e|national|tax|social security|insurance|policy) (?:id|number|no)`,
    ),
  ],
  [
    'address',
    key(
      'address(?:es)?(?: lines?)?|addr|street(?: name)?|house number|apartment|zip(?: ?code)?|post(?:al)? ?code',
    ),
  ],
  [
    'health',
    key(
      'diagnos[ie]s|medications?|prescriptions?|allerg(?:y|ies)|symptoms?|blood type|(?:medical|health) (?:conditions?|history)',
    ),
  ],
  [
    'name',
    key(
      `(?:first|last|middle|given|family|full|sur|nick|maiden|legal|preferred|billing|shipping|${PERSON}) ?names?|name on card|[fl]name|(?:vor|nach)name|apellidos?`,
    ),
  ],
  // These hold a name only if their value or their record says so.
  ['person', key(PERSON)],
  ['label', key('names?|nombre|nom')],
  ['part', key('first|last|middle|given|family|lines?|text|value')],
];
const ABOUT_PERSON = new RegExp(
  `(?:^| )(?:${PERSON}|profile|billing|shipping)(?: (?:details|info|data|record|by \\w+))?$`,
);
const PERSONAL = new RegExp(`^(?:e ?mail|dob|birth|date of birth|age$|ssn|${PERSON} id)`);
const ABOUT_THING =
  /\b(?:restaurant|hotel|venue|business|store|shop|product|item|movie|film|cast|actor|director|artist|author|track|airport|place|title|topic|intent|scenario|price|sku)s?\b/;
/** Only a restaurant or a work has these. An order has a price, and yet the buyer's name. */
const OF_THINGS_ONLY = /\b(?:cuisine|food|area|hours|genres?|director|cast|stars|rating)\b/;
/** `book_hotel` takes a guest's name, where `find_hotel` gives a hotel's. */
const TRANSACTION = /\b(?:book|booking|reserve|reservation|order|cancel)s?\b/;

/** What the key of a field says that it holds, if that is private. */
export function kindOfKey(name: string): string | undefined {
  const spaced = wordsOf(name);
  return KINDS.find(([, pattern]) => pattern.test(spaced))?.[0];
}

export function isAboutThing(name: string): boolean {
  return ABOUT_THING.test(wordsOf(name));
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .toLowerCase();
}

const TOKEN =
  /[{}[\]]|(?:(?<![\w\\-])|(?<=\\n))(?<name>[A-Za-z][\w-]{0,40}(?: \w{1,12}){0,3})(?<close>[\\"'*]{0,8}) ?(?<sign>[:=>])[ *]{0,8}/g;
const QUOTED = /\s{0,40}(?<quote>\\{0,7}["'])(?<value>(?:\\?.){0,400}?)\k<quote>,?/dy;
const BARE = /[^\n\\,;&<>{}[\]|"*]{1,120}/y;
const EMPTY =
  /^(?:null|none|nil|true|false|undefined|unknown|n\/a|str|string|required|\W*)$|^(?:your[ _]|[{<]|\$\{)/i;

/** Of a record's keys, this many are looked at, which keeps the time linear. */
const MOST_KEYS = 40;

/** An object or an array. */
interface Container {
  readonly name: string;
  /** Its own keys. */
  readonly keys: string[];
  readonly parent?: Container;
}

interface Field {
  readonly kind: string;
  readonly name: string;
  readonly record: Container;
  readonly start: number;
  readonly value: string;
  /** Quotes or tags say where it ends. */
  readonly isDelimited: boolean;
}

export function fields({ text, toolName = '' }: Passage): Span[] {
  return [...fieldsIn(text, toolName)].flatMap((field) => privatePart(text, field));
}

function* fieldsIn(text: string, toolName: string): Iterable<Field> {
  const kinds = new Map<string, string | undefined>();
  let record: Container = { name: toolName, keys: [] };
  let opening = { name: '', at: -1 };
  for (const { 0: token, index, groups: { name, sign } = {} } of text.matchAll(TOKEN)) {
    if (!name) {
      const own = opening.at === index ? opening.name : record.name;
      const opens = token === '{' || token === '[';
      record = opens ? { name: own, keys: [], parent: record } : (record.parent ?? record);
      continue;
    }
    const start = index + token.length;
    opening = { name, at: start };
    if (!kinds.has(name)) kinds.set(name, kindOfKey(name));
    if (record.keys.length < MOST_KEYS) record.keys.push(name);
    const kind = kinds.get(name);
    const isClosingTag = sign === '>' && text[index - 1] !== '<';
    if (!kind || isClosingTag) continue;
    const isList = text[start] === '[';
    let quoted = matchAt(text, start + Number(isList), QUOTED);
    const bare = quoted ? undefined : matchAt(text, start, BARE)?.[0].trimEnd();
    if (bare) yield { kind, name, record, start, value: bare, isDelimited: sign === '>' };
    while (quoted) {
      const [from = 0, to = 0] = quoted.indices?.groups?.value ?? [];
      yield { kind, name, record, start: from, value: text.slice(from, to), isDelimited: true };
      quoted = isList ? matchAt(text, quoted.index + quoted[0].length, QUOTED) : null;
    }
  }
}

/** In prose a colon can be followed by anything, so there a value needs the shape of its kind. */
const SHAPES: { [kind: string]: RegExp } = {
  email: /^\S+@\S*\w/,
  secret: /^(?!Bearer |Basic |[a-z]+ed$)\S*[^\s.)](?=\.?$)/,
  address: /^(?=[A-Z\d])(?=.{0,30}\d)(?:(?![a-z]{3}\. ).)*\w{0,3}/,
  health: /^(?:[^\s.]+ ){0,3}[^\s.]*\w(?=\.|$)/,
  id: /^[\w.@-]*[\d_][\w-]*(?: \d+)*|^(?![a-z]+ed$)[\w.-]*\w$/,
  [BIRTH_DATE]: /^\d{4,8}(?![\d./-])/,
};
/** `"phone": "Pixel"` and `"email": "sent"` hold none. */
const NEEDED: { [kind: string]: RegExp } = {
  email: /@/,
  phone: /\d{3}/,
  card: /\d/,
  account: /\d/,
};
const DIGITS = /^\+?\(?[A-Z]{0,4}\d(?:[ ().-]{0,2}\d){2,}/;

function privatePart(text: string, field: Field): Span[] {
  const { start, value, isDelimited } = field;
  const kind = EMPTY.test(value) ? undefined : settledKind(field);
  if (!kind) return [];
  if (kind === 'name') {
    if (!isDelimited) return nameAt(text, start, /^\p{Lu}/u.test(value) ? 'certain' : 'likely');
    return Array.from(value.matchAll(/[^\s,.]+/g), ({ 0: word, index }) => ({
      start: start + index,
      end: start + index + word.length,
      kind,
    }));
  }
  const found = isDelimited ? value : (SHAPES[kind] ?? DIGITS).exec(value)?.[0];
  if (!found || NEEDED[kind]?.test(found) === false) return [];
  if (!isDelimited && isCode(value)) return [];
  const identity = kind === BIRTH_DATE ? dateIdentity(found) : undefined;
  return [{ start, end: start + found.length, kind, identity }];
}

/** The kinds "part", "person" and "label" become a real one, or none, by their value and record. */
function settledKind(field: Field): string | undefined {
  const { kind, name, record, value, isDelimited } = field;
  if (kind === 'part') {
    const whole = kindOfKey(record.name);
    if (whole === 'label' || whole === 'person') {
      // A person's "first" and "last" are names, and their "text" or "value" is not.
      return /^[tv]/i.test(name) ? undefined : 'name';
    }
    return whole === 'part' ? undefined : whole;
  }
  if (kind === 'person') {
    // "User: Hello" is a line of a transcript, and "customer": "premium" a segment.
    const isSureOf =
      isDelimited && /patient|passenger|holder/i.test(name) && /^\p{Lu}/u.test(value);
    return isSureOf || isPersonName(value) ? 'name' : undefined;
  }
  if (kind !== 'label') return kind;
  return namesPerson(field) ? 'name' : undefined;
}

/** For a field called "name", or "something name". */
function namesPerson({ name, record, value, isDelimited }: Field): boolean {
  const isCompound = / |_|[a-z]N/.test(name);
  const owner = wordsOf(isCompound ? name.slice(0, -'name'.length) : record.name).trim();
  if (isDelimited && ABOUT_PERSON.test(owner)) return true;
  if (ABOUT_THING.test(owner) && !TRANSACTION.test(owner)) return false;
  const has = (pattern: RegExp) => record.keys.some((key) => pattern.test(wordsOf(key)));
  const isPersonal = isDelimited && has(PERSONAL);
  if (has(OF_THINGS_ONLY) && !isPersonal) return false;
  const hasGivenName = classOf(value.split(' ')[0] ?? '') === 'given';
  const signs = [isPersonName(value), hasGivenName, isPersonal, !has(ABOUT_THING)];
  return signs.filter(Boolean).length >= 2;
}
