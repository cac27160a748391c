import { sumOf } from '@dialometer/core/collections';
import type { Dialog, Turn } from '@dialometer/core/dialog';
import { type Passage, words } from './rule.ts';
import { RELATIVE } from './rules/names.ts';

export type MaskableDialog = Pick<Dialog, 'turns' | 'user' | 'meta'>;

const SERVICE = words(
  String.raw`(?:my|your|the|this) (?:order|booking|reservation|appointment|subscription|invoice|refund|parcel|package|prescription|claim|payment|delivery)s?(?! of)|(?:my|your) (?:account|card|address|e-?mail|phone number|full name)|my number|[\w.]{1,64}@[\w-]{1,63}\.\w+|have your name|name on the|(?:table|it) under|born (?:on )?\d+|is my (?:${RELATIVE})|(?:please|you) (?:tell|call|e-?mail|contact|invite|add|ask|forward)(?! me)|(?:book|reserve|cancel|reschedule) (?:an?|the|my) \w+|(?:transfer|send|pay|refund|wire) \p{Sc}\d+|(?:ship|deliver|send) (?:it |this )?to|passengers?|the patient|date of birth|dob|how (?:can|may) I (?:help|assist)`,
  'g',
);
const MEDIA = words(
  'films?|movies?|act(?:or|ress)s?|starring|directors?|songs?|albums?|novels?|genres?',
  'g',
);
/** A long chat may touch on an order in passing. */
const MOST_TURNS_PER_MENTION = 12;
const REQUEST = /\?|\b(?:please|provide|enter|tell me|give me|need|go on|go ahead)\b/i;
const ENDS_IN_DIGIT = /(?:\d|\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine))\W{0,3}$/i;
const CONTEXT_CHARACTERS = 300;
/** Fewer keys are a choice from a menu. */
const FEWEST_KEYED_DIGITS = 4;
/** A longer reply than "go on" ends a dictation. */
const LONGEST_PROMPT_TO_GO_ON = 30;

/** One for each turn. */
export function passagesOf(turns: readonly Turn[]): Passage[] {
  const subject = subjectOf(turns);
  let request = '';
  let userSaid = '';
  /** A number can take several turns to dictate, with a "go on" between them. */
  let dictating = '';
  return turns.map(({ speaker, text, tool, dtmf }) => {
    // Keys that the user pressed are read as if digits had been asked for.
    const keyed = dtmf && text.length >= FEWEST_KEYED_DIGITS ? ' digits' : '';
    const asked = speaker === 'user' ? `${dictating} ${request}${keyed}` : '';
    const passage = {
      text: unescaped(text),
      speaker,
      toolName: tool?.name,
      asked,
      userSaid,
      subject,
    };
    const end = text.slice(-CONTEXT_CHARACTERS);
    if (speaker === 'user') {
      dictating = ENDS_IN_DIGIT.test(end) ? `${asked} ${end}`.slice(-CONTEXT_CHARACTERS) : '';
      userSaid = end;
      request = '';
    } else if (speaker === 'system' || speaker === 'human') {
      request = end
        .split(/(?<=[.!?])\s/)
        .filter((sentence) => REQUEST.test(sentence))
        .join(' ');
      if (end.length > LONGEST_PROMPT_TO_GO_ON) dictating = '';
    }
    return passage;
  });
}

function subjectOf(turns: readonly Turn[]): Passage['subject'] {
  const mentions = (pattern: RegExp) =>
    sumOf(turns, ({ text }) => text.match(pattern)?.length ?? 0);
  const service = mentions(SERVICE);
  if (mentions(MEDIA) > service) return 'media';
  const usesTools = turns.some(({ speaker }) => speaker === 'tool');
  return usesTools || service * MOST_TURNS_PER_MENTION >= turns.length ? 'service' : undefined;
}

/** JSON may write "José" as "Jos\u00e9", which no rule would take for the same name. */
function unescaped(text: string): string {
  return text.replace(/\\{1,4}u(0040|(?!00[0-9])[\da-f]{4})/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** A text that stands alone, such as an id. */
export function lonePassage(text: string): Passage {
  return { text, speaker: 'tool', asked: '', userSaid: '' };
}
