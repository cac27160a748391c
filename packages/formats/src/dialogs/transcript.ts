// Plain text with "System:" and "User:" in front of each turn.

import type { Turn } from '@dialometer/core/dialog';

import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { DIALOG_ID_NAMES } from '../input/id-columns.ts';
import { refuseLongRecord } from '../input/limits.ts';
import { linesOf } from '../input/lines.ts';
import type { ReadContext } from '../input/read-files.ts';
import type { InputRecord } from '../input/records.ts';
import { readingsOfTime, secondsBetween, timeOf } from '../input/times.ts';
import { idOf, textFrom } from '../input/values.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';
import { type Speakers, unknownSpeaker } from './speakers.ts';

/** "User: text", also as "[00:12] User: text" and "U3: text". */
const TURN =
  /^\s{0,20}(?:\[([\d:.TZ -]{4,30})\] ?)?(\p{L}[\p{L} _-]{0,24}?) ?\d{0,4} ?[:：](?!\/\/)(.*)$/su;
const RULE = /^\s*([-=*_#])\1{2,}\s*$/;
const HEADING =
  /^[-=#* ]{0,20}(?:dialog|dialogue|conversation|call|session)(?:[ _]id)?(?: ?[:#] ?| (?=\S*\d))(\S{1,200}?):?[-=#* ]{0,20}$/i;

const FIELDS = {
  transcript: ['conversation', 'dialogue', 'dialog', 'text'],
  dialog_id: [...DIALOG_ID_NAMES, 'id'],
  system: ['version'],
  user: ['user_id'],
};

function turnOn(line: string, speakers: Speakers) {
  const [, time, name, text = ''] = TURN.exec(line) ?? [];
  return name !== undefined && speakers.knows(name) ? { time, name, text } : undefined;
}

function countTurns(text: string, speakers: Speakers): number {
  return text.split('\n').filter((line) => turnOn(line, speakers)).length;
}

/** A record with a transcript in one field: a piece of a text file, or a row of a table. */
export function transcriptReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'transcript',
    vocabularies: [FIELDS],
    recognises: (record, { columns }) =>
      countTurns(textFrom(columns.values(record, FIELDS).transcript), speakers) > 0,
    read(record, context) {
      const cells = context.columns.values(record, FIELDS);
      const draft = {
        id: idOf(cells.dialog_id, 'dialog_id'),
        system: idOf(cells.system, 'system'),
        user: idOf(cells.user, 'user'),
        meta: metaOf(record, context.columns.match(record, FIELDS).others),
        turns: turnsIn(textFrom(cells.transcript), speakers, context),
      };
      return [{ kind: 'dialog', draft }];
    },
  };
}

/** Text that was copied from a page may have lost its line breaks. */
function unjoined(line: string): string[] {
  const turns = line.split(/ (?=(?:System|User): )/);
  return turns.length > 2 ? turns : [line];
}

function turnsIn(transcript: string, speakers: Speakers, { note }: ReadContext): Turn[] {
  const { spoken, strangers } = spokenIn(transcript, speakers, note);
  for (const { name } of spoken) speakers.of(name);
  const zero = timeOf(spoken.find(({ time }) => time)?.time) ?? 0;
  const turns = spoken.map(({ time, name, text }) => {
    const readings = readingsOfTime(time);
    const start = readings && secondsBetween([zero], readings);
    return { speaker: speakers.inCompany(name, note), text: text.trim(), start };
  });
  const [stranger] = strangers;
  if (stranger && new Set(turns.map(({ speaker }) => speaker)).size < 2)
    throw unknownSpeaker(stranger);
  for (const name of strangers) {
    note(
      `Lines that start with ${quoted(`${name}:`)} were read as part of the turn before; --speakers makes it a speaker`,
    );
  }
  return turns;
}

/** `strangers` stand before a colon as speakers do, and may be only a word such as "Note". */
function spokenIn(transcript: string, speakers: Speakers, note: ReadContext['note']) {
  const spoken: { time?: string; name: string; text: string }[] = [];
  const strangers: string[] = [];
  for (const line of transcript.split('\n').flatMap(unjoined)) {
    const [turn, previous] = [turnOn(line, speakers), spoken.at(-1)];
    if (turn) spoken.push(turn);
    else if (previous) {
      const name = TURN.exec(line)?.[2];
      if (name) strangers.push(name);
      previous.text += `\n${line.trimEnd()}`;
    } else if (line.trim()) note('Text before the first turn was ignored');
  }
  if (spoken.length > 0) return { spoken, strangers };
  throw invalid('no line starts with a speaker', 'Put "System:" or "User:" in front of each turn.');
}

/** Cuts a text file into one record for each dialog. Undefined if it is not a transcript. */
export function transcriptRecords(
  speakers: Speakers,
  file: string,
  head: string,
  text: AsyncIterable<string>,
): AsyncIterable<InputRecord> | undefined {
  const turnCounts = head.split(/\n\s*\n/).map((block) => countTurns(block, speakers));
  if (!turnCounts.some((count) => count > 0)) return undefined;
  // Some people put an empty line after every turn or exchange, and headings say it better.
  const emptyLinesDivide =
    turnCounts.some((count) => count > 2) && !head.split('\n').some((line) => HEADING.test(line));

  async function* records() {
    let dialog = { id: '', transcript: '', turns: 0, line: 1 };
    let afterEmptyLine = false;
    const record = () => ({
      fields: { id: dialog.id, transcript: dialog.transcript },
      place: { file, line: dialog.line },
    });
    for await (const { text: content, line } of linesOf(file, text)) {
      const [heading, isTurn] = [HEADING.exec(content)?.[1], Boolean(turnOn(content, speakers))];
      const isDivider = heading !== undefined || RULE.test(content);
      if (dialog.turns > 0 && (isDivider || (isTurn && afterEmptyLine && emptyLinesDivide))) {
        yield record();
        dialog = { id: '', transcript: '', turns: 0, line };
      }
      dialog.id = heading ?? dialog.id;
      if (isTurn) dialog.turns++;
      if (!isDivider) dialog.transcript += `${content}\n`;
      refuseLongRecord(
        dialog.transcript.length,
        { file, line: dialog.line },
        'Put a line of --- between dialogs.',
      );
      afterEmptyLine = content.trim() === '';
    }
    if (dialog.turns > 0) yield record();
  }
  return records();
}
