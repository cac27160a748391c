import { DEFAULT_SYSTEM } from '@dialometer/core/dialog';
import { isOrdinary } from '../libraries.ts';
import { ASSISTANT, after, before, LATIN, type Rule, spanOf } from '../rule.ts';

/** In a transcript, labels such as these never mean the system. */
const LABEL = new RegExp(
  `^(?:\\p{L}{1,2}|[\\d.]+|${DEFAULT_SYSTEM}|new|old|next|current|before|after|test|control|treatment|good|bad|one|two|first|second|main|live|bot|agent|assistant|system|human)$`,
  'iu',
);
const INTRODUCTION =
  /(?:\b(?:I am|I['’]m|this is|you are|name is|called)(?: the)? \**|\b(?:model|agent|bot|system|assistant|version)\\?["']?[:=] ?\\?["']?)$/i;
const ROLE = /^[ _-]?(?:bot|assistant|agent|model)\b/i;
/** Ordinary words that systems are often named by, and that the lexicon lacks. */
const TRADE_WORD =
  /^(?:sale|checkout|baseline|onboarding|candidate|production|payment|delivery|helpdesk|faq|triage|concierge|retail|airline|legacy|beta|variant|sports|insurance)s?$/i;
const DETERMINER = /\b(?:my|your|our|their|his|her|the|an?|this|that) $/i;

/** Matches any of the names, or nothing. */
export function systemPattern(systems: readonly string[]): RegExp {
  const names = systems
    .map((name) => name.trim())
    .filter((name) => /[\p{L}\p{N}]/u.test(name) && !LABEL.test(name))
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/[ _-]/g, '[ _-]'));
  // In a tool's JSON or in an address, a word may follow an escape such as \n or %2F.
  const start = String.raw`(?:(?<![${LATIN}])|(?<=\\[nrt]|%[\da-f]{2}))`;
  return new RegExp(`${start}(?:${names.join('|') || '(?!)'})(?![${LATIN}])`, 'giu');
}

/** A name that is also a word, such as "billing", is hidden only where it is used as a name. */
export function systemNames(pattern: RegExp): Rule {
  return function* ({ text, speaker }) {
    for (const match of text.matchAll(pattern)) {
      const { 0: found, index } = match;
      const [lead, tail] = [before(text, index, 24), after(text, index + found.length)];
      const isCapitalised = /^\p{Lu}/u.test(found);
      const isName =
        /[^\p{L} ]/u.test(found) ||
        ROLE.test(tail) ||
        (speaker !== 'user' && INTRODUCTION.test(lead) && (isCapitalised || !/^ \w/.test(tail))) ||
        (isCapitalised &&
          /(?:\b(?:hi|hello|hey|thanks|you)|,) $/i.test(lead) &&
          /^(?:[,.!?]|$)/.test(tail)) ||
        (!(DETERMINER.test(lead) && !isCapitalised) && !found.split(' ').every(isWord));
      if (isName) yield spanOf(match, ASSISTANT);
    }
  };
}

function isWord(word: string): boolean {
  return TRADE_WORD.test(word) || isOrdinary(word) || isOrdinary(word.replace(/s$|ing$/i, ''));
}
