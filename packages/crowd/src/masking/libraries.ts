// Most texts need neither of these libraries, so each is loaded by the first text that does.

import { createRequire } from 'node:module';
import { wordClasses } from '@dialometer/core/installation';
import type * as PhoneNumbers from 'libphonenumber-js';

const load = createRequire(import.meta.url);

let phoneNumbers: typeof PhoneNumbers | undefined;
let classes: Map<string, WordClass> | undefined;

/** Without its country code, if it is an international number. */
export function nationalNumber(text: string): string | undefined {
  phoneNumbers ??= load('libphonenumber-js') as typeof PhoneNumbers;
  return phoneNumbers.parsePhoneNumberFromString(text)?.nationalNumber;
}

/** `grammar` is for words that are never part of a name, and `common` for those that can be. */
export type WordClass = 'given' | 'family' | 'place' | 'grammar' | 'common' | 'unknown';

/** By compromise's English lexicon, from which the build makes a list of the words of each class. */
export function classOf(word: string): WordClass {
  classes ??= loadClasses();
  return classes.get(folded(word)) ?? 'unknown';
}

function loadClasses(): Map<string, WordClass> {
  const classes = new Map<string, WordClass>();
  const lists: Record<WordClass, string[]> = load(wordClasses);
  for (const [name, words] of Object.entries(lists)) {
    for (const word of words) classes.set(word, name as WordClass);
  }
  return classes;
}

export function isOrdinary(word: string): boolean {
  return ['common', 'grammar'].includes(classOf(word));
}

/** In small letters and without accents. */
export function folded(text: string): string {
  const small = text.toLowerCase();
  return /[^ -~]/.test(small) ? small.normalize('NFKD').replace(/\p{Mn}/gu, '') : small;
}
