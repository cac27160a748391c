// How long a careful rater needs, which is what pay is based on.

import { chunks, groupBy, sumOf } from '@dialometer/core/collections';
import { recordingOf, type Turn, withoutInstructions } from '@dialometer/core/dialog';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { fieldsOf } from '@dialometer/crowd/form/fields';
import { MOST_UNFOLDED_CHARACTERS } from '@dialometer/crowd/form/tool-calls';
import { repliesOf } from '@dialometer/crowd/masking/shown-turns';
import type { HitDialog } from '@dialometer/store/batches/hits';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';

const INSTRUCTION_SECONDS = 30;
const SECONDS_PER_QUESTION = 5;
const READ_WORDS_PER_MINUTE = 200;
/** For a recording whose length the log does not give. */
const SPOKEN_WORDS_PER_MINUTE = 150;
/** For text without spaces too: a word is taken to be this many bytes of UTF-8. */
const BYTES_PER_WORD = 5.5;
const DIALOGS_PER_PAGE = 2000;

type TimedTurn = Pick<Turn, 'text' | 'audio' | 'start' | 'end'> & { readonly speaker?: string };

export function secondsForSheet(sheet: {
  turns: readonly TimedTurn[];
  fields: readonly unknown[];
}): number {
  const recordings = groupBy(sheet.turns, recordingOf);
  const taken = sumOf([...recordings], ([file, turns]) =>
    file ? listeningSeconds(turns) : secondsAt(READ_WORDS_PER_MINUTE, turns),
  );
  return taken + sheet.fields.length * SECONDS_PER_QUESTION;
}

/** Of the turns that share one recording, which also holds the silence between them. */
function listeningSeconds(turns: readonly TimedTurn[]): number {
  const times = turns.flatMap(({ start, end }) =>
    start === undefined ? [] : [start, end ?? start],
  );
  const span = times.length > 0 ? Math.max(...times) - Math.min(...times) : 0;
  return Math.max(span, secondsAt(SPOKEN_WORDS_PER_MINUTE, turns));
}

function secondsAt(wordsPerMinute: number, turns: readonly TimedTurn[]): number {
  return (sumOf(turns, bytesToRead) / BYTES_PER_WORD / wordsPerMinute) * 60;
}

/** A tool's long output is folded away, and a rater who opens it only looks something up. */
function bytesToRead({ speaker, text }: TimedTurn): number {
  return Buffer.byteLength(speaker === 'tool' ? text.slice(0, MOST_UNFOLDED_CHARACTERS / 2) : text);
}

export interface DialogTime {
  readonly id: string;
  readonly seconds: number;
  /** It has a task, and stays with that task's other dialogs. */
  readonly pinned: boolean;
}

export type DialogTimes = ReadonlyMap<number, DialogTime>;

/**
 * By row id, where side A has the time of its whole pair. The text is not masked first: that takes
 * far longer, and hardly changes its length.
 */
export async function timeDialogs(
  db: Database,
  rowIds: readonly number[],
  { questions, showInstructionTurns }: Questionnaire,
  pairs: ReadonlyMap<number, number> = new Map(),
): Promise<DialogTimes> {
  const times = new Map<number, DialogTime>();
  for (const page of chunks(rowIds, DIALOGS_PER_PAGE)) {
    for (const { rowId, id, task, turns } of await dialogsByRowId(db, page)) {
      const shown = showInstructionTurns ? turns : withoutInstructions(turns);
      const item = {
        dialogId: rowId,
        position: 0,
        attentionCheck: false,
        replies: repliesOf(turns),
      };
      const seconds = secondsForSheet({ turns: shown, fields: fieldsOf(questions, item) });
      times.set(rowId, { id, seconds, pinned: task !== undefined });
    }
  }
  const toCompare =
    SECONDS_PER_QUESTION * questions.filter(({ type }) => type === 'preference').length;
  const ofPairs = Array.from(pairs, ([a, b]) => {
    const [first, second] = [times.get(a), times.get(b)] as [DialogTime, DialogTime];
    return [a, { ...first, seconds: first.seconds + second.seconds + toCompare }] as const;
  });
  return new Map([...times, ...ofPairs]);
}

/** What a rater reads once, before the first dialog. */
export function secondsToBegin({ instructions = '', reference = '' }: Questionnaire): number {
  const reading = (text: string) => secondsAt(READ_WORDS_PER_MINUTE, [{ text }]);
  return Math.max(INSTRUCTION_SECONDS, reading(instructions)) + reading(reference);
}

export function secondsForHit(hit: readonly HitDialog[], times: DialogTimes): number {
  return sumOf(
    hit,
    ({ dialogId, attentionCheck }) =>
      (times.get(dialogId)?.seconds ?? 0) + (attentionCheck ? SECONDS_PER_QUESTION : 0),
  );
}
