import { anyOf, before, type Passage, type Span, spanOf, words } from '../rule.ts';

export const BIRTH_DATE = 'birth date';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
export const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct(?:ober)?|nov|dec|(?:sept|nov|dec)ember)';
const DAY = String.raw`[0-3]?\d(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const SPOKEN_DAY = `(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|[a-z]{3,5}teen|twentie|thirtie)th)`;
const SPOKEN_YEAR =
  '(?:nineteen|two thousand(?: and)?)(?:[ -](?:[a-z]{3,6}(?:ty|teen)|oh|one|two|three|four|five|six|seven|eight|nine|ten)){1,2}';
const NAMED = anyOf(
  String.raw`${MONTH}\.? (?:the )?(?:${DAY}|${SPOKEN_DAY})`,
  String.raw`(?:${DAY}|${SPOKEN_DAY})(?:\.? | of |-)?${MONTH}`,
);
const DATE = new RegExp(
  String.raw`(?<![a-z\d])${anyOf(
    `${YEAR}[-./年]${DAY}[-./月]${DAY}日?`,
    String.raw`${DAY}[-./ ]${DAY}[-./ ](?:${YEAR}|\d\d)`,
    `${NAMED}(?:[,.]?[ -]?(?:${YEAR}|${SPOKEN_YEAR}))?`,
    String.raw`${DAY}\.? (?:de )?[a-zà-ü]{3,10} (?:de )?${YEAR}`,
  )}(?!\d|[a-z]{2})`,
  'gi',
);

const BIRTH = words(
  String.raw`d\.?o\.?b|birth ?(?:date|day)s?|dates? of birth|b-?day|geburtsdatum|geboren|nacimiento|naissance|nascita|nascimento`,
);
const OWN_BIRTH = words(String.raw`(?:I|my \w+(?: \w+)?) was born|I['’]m born|my b(?:irth|-)?day`);
const BORN = words('born');
const OTHERS_BIRTHDAY = words(String.raw`(?:his|her|\w+['’]s) birthday`);

/** The same however the date is written, also with its day and month swapped. */
export function dateIdentity(date: string): string {
  const month = MONTHS.findIndex((name) => date.toLowerCase().includes(name)) + 1;
  const numbers = (date.match(/\d+/g) ?? []).slice(0, 3).map((digits) => Number(digits) % 100);
  if (numbers.length === 0) return date;
  return `date ${[...numbers, ...(month ? [month] : [])].sort((a, b) => a - b).join(' ')}`;
}

/** Every date, with whether the words around it make it a date of birth. */
export function* datesIn({ text, asked, subject }: Passage): Iterable<Span & { isBirth: boolean }> {
  const isService = subject === 'service';
  let previous = 0;
  for (const match of text.matchAll(DATE)) {
    // A word speaks of the first date after it only, and not across a sentence or a field.
    const lead = before(text, match.index, Math.min(60, match.index - previous)).replace(
      /^.*(?:[a-z]{2}[.!?] |["'],)/s,
      '',
    );
    const isAnswer = BIRTH.test(asked) && (text.length < 40 || /19\d\d|20[01]\d/.test(match[0]));
    const isPublic = !isService && OTHERS_BIRTHDAY.test(lead);
    const isBirth =
      isAnswer ||
      OWN_BIRTH.test(lead) ||
      (BIRTH.test(lead) && !isPublic) ||
      (isService && BORN.test(lead));
    previous = match.index + match[0].length;
    yield { ...spanOf(match, BIRTH_DATE, dateIdentity(match[0])), isBirth };
  }
}
