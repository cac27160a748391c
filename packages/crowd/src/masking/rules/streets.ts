import {
  after,
  anyOf,
  before,
  LATIN,
  matchAt,
  type Rule,
  type Span,
  spanOf,
  words,
} from '../rule.ts';

const NUMBER = String.raw`(?<![\w$£€.,:/-])\d{1,5}(?:[-/]\d{1,4})?[A-Za-z]?`;
const NAME = String.raw`(?:\p{Lu}[\p{L}'’-]{0,24}\.?|\d{1,3}(?:st|nd|rd|th))`;
const PLAIN_TYPE = 'street|avenue|ave|boulevard|blvd|road|rd|lane|terrace|crescent|parkway|pkwy';
/** These are everyday words too, as in "a 5 minute drive". */
const OTHER_TYPE =
  'st|ln|drive|dr|court|ct|place|pl|way|close|circle|square|highway|hwy|trail|gardens|row|mews|plaza|loop|alley|grove|broadway';
const capitalised = (types: string) => types.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
const NO_NAME = String.raw`(?!(?:a|an|the|of|on|in|at|to|and|or|for|my|is|down|up|off|(?:minute|min|hour|day|mile|block|lane|year|time)s?)\b)`;
const anyCase = (types: string) =>
  String.raw`${NUMBER},? (?:${NO_NAME}[${LATIN}'’.-]{1,25} ){1,3}(?:${types})\b`;

const STREETS = [
  new RegExp(
    String.raw`${NUMBER},? (?:${NAME} ){1,4}(?:${capitalised(`${PLAIN_TYPE}|${OTHER_TYPE}`)})\b(?: [NS][EW]\b)?`,
    'gu',
  ),
  new RegExp(anyCase(PLAIN_TYPE), 'giu'),
  new RegExp(
    anyOf(
      String.raw`(?<!\p{L})(?:\p{Lu}[\p{L}-]{1,30}(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|straat|gracht|laan|gatan|vej)|(?:${NAME} ){1,2}(?:Stra(?:ß|ss)e|Allee|Platz|Weg)) \d{1,4}[a-z]?\b`,
      String.raw`${NUMBER},? (?:[Rr]ue|[Aa]venue|[Bb]oulevard|[Cc]hemin|[Qq]uai) (?:d[eu]s? |la |[dl]['’]){0,2}${NAME}(?: ${NAME}){0,2}(?<!\.)`,
      String.raw`\b(?:Calle|Avenida|Carrera|Rua|Via|Viale|Piazza|Jalan|Jl\.) (?:d[aeo]l? |la ){0,2}${NAME}(?: ${NAME}){0,2},? (?:No\. ?)?\d{1,4}\b`,
      String.raw`\bP\.? ?O\.? Box \d{1,6}`,
    ),
    'gu',
  ),
];
/** Where an address is expected, less will do. */
const EXPECTED_STREETS = [
  new RegExp(anyCase(OTHER_TYPE), 'giu'),
  new RegExp(String.raw`${NUMBER} ${NAME}(?: ${NAME}){0,3}(?=, \p{Lu})`, 'gu'),
];
const EXPECTS = words('address|(?:live|living|lives) (?:at|on)|(?:ship|deliver|send|move)\\w*');
const TITLE = words('films?|movies?|watch\\w*|seen|starring|series|novel|album');

const UNIT = String.raw`(?:\b(?:apt|apartment|suite|ste|unit|flat|floor)\.? #?|#)\w{0,4}\d\w?\b`;
const UNIT_BEFORE = new RegExp(`${UNIT},? $`, 'i');
const UNIT_AFTER = new RegExp(`[.]?,? (?<value>${UNIT})`, 'iy');
const BRITISH_POSTCODE = String.raw`[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}`;
const POSTCODE = anyOf(
  String.raw`\d{5}(?:-\d{4})?`,
  BRITISH_POSTCODE,
  String.raw`[A-Z]\d[A-Z] ?\d[A-Z]\d`,
);
/** The town in between stays. */
const TOWN_AND_POSTCODE = new RegExp(
  String.raw`[a-zà-ɏ,.\s]{1,50}?\b(?<value>${POSTCODE})\b`,
  'iuy',
);
const OWN_POSTCODE = words(
  `(?:zip|post(?:al)?)(?: ?code)?(?: is)?[: ]{1,2}(?<value>${POSTCODE})`,
  'g',
);
const ASKS_POSTCODE = words('zip|post(?:al)? ?code');
const ANY_POSTCODE = words(POSTCODE, 'g');

export const streets: Rule = function* ({ text, asked, subject }) {
  if (!/\d/.test(text)) return;
  for (const pattern of STREETS) {
    for (const match of text.matchAll(pattern)) {
      const lead = before(text, match.index);
      const parts = [...partsOf(text, match)];
      const isDated = /^["”]? \(\d{4}\)/.test(after(text, match.index + match[0].length));
      const isTitle = parts.length === 1 && (subject === 'media' || isDated || TITLE.test(lead));
      if (!isTitle || EXPECTS.test(`${asked} ${lead}`)) yield* parts;
    }
  }
  for (const pattern of EXPECTED_STREETS) {
    for (const match of text.matchAll(pattern)) {
      if (EXPECTS.test(`${asked} ${before(text, match.index)}`)) yield* partsOf(text, match);
    }
  }
  const postcodes = ASKS_POSTCODE.test(asked) ? ANY_POSTCODE : OWN_POSTCODE;
  for (const match of text.matchAll(postcodes)) yield spanOf(match, 'address');
};

/** Each part is a value of its own, as it is in a tool's result. */
function* partsOf(text: string, street: RegExpExecArray): Iterable<Span> {
  let part = spanOf(street, 'address');
  yield part;
  const unit = UNIT_BEFORE.exec(before(text, part.start, 20));
  if (unit) {
    const start = part.start - unit[0].length;
    yield { start, end: start + unit[0].replace(/,? $/, '').length, kind: 'address' };
  }
  for (const pattern of [UNIT_AFTER, TOWN_AND_POSTCODE]) {
    const match = matchAt(text, part.end, pattern);
    if (!match) continue;
    part = spanOf(match, 'address');
    yield part;
  }
}
