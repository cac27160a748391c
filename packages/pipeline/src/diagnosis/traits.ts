// What a dialog can have in common with others, and that a team could act on.

import { groupBy } from '@dialometer/core/collections';
import type { Dialog, Turn } from '@dialometer/core/dialog';
import type { MaskingSettings } from '@dialometer/core/settings';
import { metaPlaceholders } from '@dialometer/crowd/masking/meta-values';
import { isPersonalField } from '../report/slice-fields.ts';
import { contentWordsOf, sentencesOf, wordsOf } from './words.ts';

/**
 * In the order in which they come about. A trait can be a mere sign of trouble that began at an
 * earlier stage, as an apology or a long dialog is.
 */
export const STAGES = {
  meta: 0,
  topic: 0,
  tool: 0,
  'tool-error': 1,
  'hand-over': 1,
  reply: 1,
  length: 2,
  tag: 3,
} as const;

export type TraitKind = keyof typeof STAGES;

export interface Trait {
  readonly kind: TraitKind;
  /** Unmasked. */
  readonly value: string;
}

export interface FoundTrait extends Trait {
  /** Where it shows, counted from 0. */
  readonly turn?: number;
}

export const keyOf = ({ kind, value }: Trait) => `${kind} ${value}`;

type Spoken = Pick<Turn, 'speaker' | 'text' | 'tool'>;

/** The opening goes on past a greeting, until the user has said so many topical words. */
const OPENING = { fewestWords: 2, mostWords: 30, mostTurns: 3 };
const MOST_CHARACTERS = 2000;
const FEWEST_WORDS_IN_SENTENCE = 3;

/** A trait comes once for each turn that shows it. */
export function traitsOfTurns(turns: readonly Spoken[], repliesOf = repliesIn): FoundTrait[] {
  const traits: FoundTrait[] = [];
  let [openingWords, userTurns] = [0, 0];
  let lastCalled: string | undefined;
  turns.forEach(({ speaker, text, tool }, turn) => {
    if (speaker === 'tool') {
      lastCalled = tool?.name ?? (tool?.phase === 'result' ? lastCalled : undefined);
      if (lastCalled) traits.push({ kind: 'tool', value: lastCalled, turn });
      if (tool?.failed) traits.push({ kind: 'tool-error', value: lastCalled ?? 'a tool', turn });
    } else if (speaker === 'human') traits.push({ kind: 'hand-over', value: '', turn });
    else if (speaker === 'system') {
      for (const { value } of repliesOf(text)) traits.push({ kind: 'reply', value, turn });
    } else if (speaker === 'user' && openingWords < OPENING.fewestWords) {
      if (++userTurns > OPENING.mostTurns) return;
      const words = contentWordsOf(text.slice(0, MOST_CHARACTERS)).slice(0, OPENING.mostWords);
      openingWords += words.length;
      for (const value of words) traits.push({ kind: 'topic', value, turn });
    }
  });
  return traits;
}

/** A reply as a whole and each of its sentences, as they are written and as they are compared. */
export function repliesIn(reply: string): { text: string; value: string }[] {
  const whole = reply.slice(0, MOST_CHARACTERS);
  const sentences = sentencesOf(whole).map((text) => {
    const words = wordsOf(text);
    return { text, value: words.join(' '), words: words.length };
  });
  const worded = sentences.filter(({ words }) => words > 0);
  if (worded.length === 0) return [];
  const own = worded.filter(
    ({ words }) => sentences.length > 1 && words >= FEWEST_WORDS_IN_SENTENCE,
  );
  return [{ text: whole, value: worded.map(({ value }) => value).join(' ') }, ...own];
}

/** `repliesIn` for many dialogs, in which a system says the same things again and again. */
export function replyReader(): typeof repliesIn {
  const known = new Map<string, ReturnType<typeof repliesIn>>();
  return (reply) => {
    const replies = known.get(reply) ?? repliesIn(reply);
    known.set(reply, replies);
    return replies;
  };
}

/** Such a field holds a verdict on the dialog, and so explains nothing. */
const OUTCOME_FIELD =
  /reward|score|rating|rated|success|solved|csat|nps|label|outcome|verdict|grade|feedback|thumb|passed|quality|judge/i;
/** A number with more values than this is compared with its quartiles. */
const MOST_NUMBERS = 12;
const MOST_VALUES = 200;
const MOST_VALUE_LENGTH = 80;

/** Finds a dialog's length and metadata, as they compare with those of all the `dialogs`. */
export function standingTraits(
  dialogs: readonly Dialog[],
  masking: MaskingSettings | undefined,
): (dialog: Dialog) => Trait[] {
  const lengthOf = ({ turns }: Dialog) => turns.length;
  const lengthIn = outerQuarters(dialogs.map(lengthOf));
  const entries = dialogs.flatMap(({ meta = {} }) => Object.entries(meta).filter(isPlain));
  const fields = new Map<string, (value: unknown) => string | undefined>();
  for (const [field, own] of groupBy(entries, ([field]) => field)) {
    if (OUTCOME_FIELD.test(field) || isPersonalField(field)) continue;
    const all = own.map(([, value]) => value);
    const values = [...new Set(all.map(String))];
    const isAmount = values.length > MOST_NUMBERS && all.every((one) => typeof one === 'number');
    if (values.length > MOST_VALUES && !isAmount) continue;
    if (metaPlaceholders(field, values.slice(0, MOST_VALUES), masking).size > 0) continue;
    const quarterOf = isAmount && outerQuarters(all);
    fields.set(field, (value) => (quarterOf ? quarterOf(value as number) : `“${value}”`));
  }
  return (dialog) => {
    const traits = Object.entries(dialog.meta ?? {}).flatMap((entry): Trait | [] => {
      const value = isPlain(entry) && fields.get(entry[0])?.(entry[1]);
      return value ? { kind: 'meta', value: `${entry[0]} is ${value}` } : [];
    });
    const length = lengthIn(lengthOf(dialog));
    return length ? [...traits, { kind: 'length', value: length }] : traits;
  };
}

function isPlain([, value]: [string, unknown]): boolean {
  return value !== null && typeof value !== 'object' && `${value}`.length <= MOST_VALUE_LENGTH;
}

function outerQuarters(amounts: readonly number[]): (amount: number) => string | undefined {
  const sorted = Float64Array.from(amounts).sort();
  const [low = 0, high = 0] = [0.25, 0.75].map(
    (share) => sorted[Math.floor(share * sorted.length)],
  );
  return (amount) => (amount > high ? `over ${high}` : amount < low ? `under ${low}` : undefined);
}
