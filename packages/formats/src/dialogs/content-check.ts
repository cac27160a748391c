// Checks that a dialog from any format has content, so that no rater is paid to read an empty one.

import { advice, option } from '@dialometer/core/advice';
import { type Turn, withoutInstructions } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { splitReasoning } from '@dialometer/core/reasoning';
import { type Fields, isFields } from '../input/fields.ts';
import type { ReadContext } from '../input/read-files.ts';
import { fillFromMeta } from './about.ts';
import { wordsIn } from './meta.ts';
import type { Draft } from './piece.ts';

const PLACEHOLDERS = /^(\s*\[(image|audio|video|file|attachment)\])*\s*$/;

/**
 * With its reasoning moved to the metadata. Undefined if nobody spoke, as in an unanswered call.
 * A dialog that `isVerbatim` came in our own format, so if it is empty, no reader has missed its text.
 */
export function withContentChecked(
  draft: Draft,
  note: ReadContext['note'],
  isVerbatim = false,
): Draft | undefined {
  // What does not fit the schema is refused later, with the field at fault.
  if (!Array.isArray(draft.turns) || !draft.turns.every(hasText)) return draft;
  if (draft.turns.some(({ speaker, text }) => speaker === 'system' && text.includes('<')))
    moveReasoningToMeta(draft);
  if (isFields(draft.meta)) fillFromMeta(draft, note);
  if (draft.turns.some(hasSubstance)) return draft;

  const shown = withoutInstructions(draft.turns);
  if (shown.length === 0 && !isVerbatim)
    return void note('Unanswered calls and other dialogs with no turns were left out');
  const placeholder = isVerbatim ? undefined : shown.find(({ text }) => text.trim())?.text;
  const field = wordsIn(draft.meta?.other_text)[0]?.[0].replace(/\.\d+$/, '');
  if (placeholder === undefined && field === undefined) {
    note('Dialogs have no text in any turn');
    return draft;
  }
  const where = field ? `, and its words are in ${quoted(field)}` : '';
  throw invalid(
    `the content of this dialog's turns is only ${quoted(placeholder ?? '')}${where}`,
    advice`Name the field of the text, as with ${option('map', { text: field ?? 'PATH' })}.`,
  );
}

/** Refuses a record that gave no turns, if its other fields have words. */
export function refuseWordsWithoutTurns(rest: Fields): void {
  const [path] = wordsIn(rest)[0] ?? [];
  if (path === undefined) return;
  throw invalid(
    `this dialog has no turns, though its field ${quoted(path)} has words`,
    advice`Name the list of its turns with ${option('map', { messages: path.replace(/\.\d.*/, '') })}.`,
  );
}

function hasSubstance({ speaker, text, tool, audio }: Turn): boolean {
  return speaker !== 'instruction' && Boolean(tool || audio || !PLACEHOLDERS.test(text));
}

function hasText(turn: Turn): boolean {
  return typeof turn?.text === 'string';
}

function moveReasoningToMeta(draft: Draft): void {
  const thoughts: string[] = [];
  draft.turns = draft.turns.flatMap((turn) => {
    if (turn.speaker !== 'system') return turn;
    const { speech, thoughts: own } = splitReasoning(turn.text);
    thoughts.push(...own);
    if (speech === turn.text) return turn;
    return speech ? { ...turn, text: speech } : [];
  });
  if (thoughts.length === 0) return;
  const reasoning = [draft.meta?.reasoning ?? [], thoughts].flat();
  draft.meta = { ...draft.meta, reasoning };
}
