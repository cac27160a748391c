// These take longer to load than most commands take to run, and most texts need neither. So each
// is loaded by the first text that does.

import { createRequire } from 'node:module';
import type * as PhoneNumbers from 'libphonenumber-js';

const load = createRequire(import.meta.url);

let phoneNumbers: typeof PhoneNumbers | undefined;
let lexicon: Record<string, string | string[]> | undefined;

/** Without its country code, if it is an international number. */
export function nationalNumber(text: string): string | undefined {
  phoneNumbers ??= load('libphonenumber-js') as typeof PhoneNumbers;
  return phoneNumbers.parsePhoneNumberFromString(text)?.nationalNumber;
}

/** `grammar` is for words that are never part of a name, and `common` for those that can be. */
export type WordClass = 'given' | 'family' | 'place' | 'grammar' | 'common' | 'unknown';

const CLASSES: [WordClass, RegExp][] = [
  ['given', /MaleName|FemaleName|FirstName/],
  ['family', /LastName|Person/],
  ['unknown', /^$|Abbreviation,(?:Noun|Place)/],
  ['place', /City|Country|Region|Place|Organization|SportsTeam/],
  [
    'grammar',
    /Determiner|Pronoun|Possessive|Preposition|Conjunction|Copula|Negative|Question|Adverb|Expression|Honorific|Demonym|WeekDay|TextValue/,
  ],
];

/**
 * By compromise's English lexicon. Its tagger is not used: it takes milliseconds for a sentence,
 * and cannot tell a customer from a film star.
 */
export function classOf(word: string): WordClass {
  lexicon ??= load('compromise/two').model().one.lexicon as NonNullable<typeof lexicon>;
  const key = folded(word);
  const tags = Object.hasOwn(lexicon, key) ? String(lexicon[key]) : '';
  return CLASSES.find(([, pattern]) => pattern.test(tags))?.[0] ?? 'common';
}

export function isOrdinary(word: string): boolean {
  return ['common', 'grammar'].includes(classOf(word));
}

/** In small letters and without accents. */
export function folded(text: string): string {
  const small = text.toLowerCase();
  return /[^ -~]/.test(small) ? small.normalize('NFKD').replace(/\p{Mn}/gu, '') : small;
}
