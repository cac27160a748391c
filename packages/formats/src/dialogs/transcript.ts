// Plain text with "System:" and "User:" in front of each turn.

import type { Turn } from '@dialometer/core/dialog';
import { invalid, quoted } from '../input/findings.ts';
import { DIALOG_ID_NAMES } from '../input/id-columns.ts';
import { refuseLongRecord } from '../input/limits.ts';
import { linesOf } from '../input/lines.ts';
import type { ReadContext } from '../input/read-files.ts';
import type { InputRecord } from '../input/records.ts';
import { timeOf, toMilliseconds } from '../input/times.ts';
import { idOf, textFrom } from '../input/values.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';
import type { Speakers } from './speakers.ts';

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
  const turns: { time?: string; name: string; text: string }[] = [];
  for (const line of transcript.split('\n').flatMap(unjoined)) {
    const [turn, previous] = [turnOn(line, speakers), turns.at(-1)];
    if (turn) turns.push(turn);
    else if (previous) {
      const name = TURN.exec(line)?.[2];
      if (name)
        note(
          `Lines that start with ${quoted(`${name}:`)} were read as part of the turn before; --speakers makes it a speaker`,
        );
      previous.text += `\n${line.trimEnd()}`;
    } else if (line.trim()) note('Text before the first turn was ignored');
  }
  if (turns.length === 0)
    throw invalid(
      'no line starts with a speaker',
      'Put "System:" or "User:" in front of each turn.',
    );
  for (const { name } of turns) speakers.of(name);
  const zero = timeOf(turns.find(({ time }) => time)?.time) ?? 0;
  return turns.map(({ time, name, text }) => ({
    speaker: speakers.inCompany(name, note),
    text: text.trim(),
    start: time === undefined ? undefined : toMilliseconds((timeOf(time) ?? zero) - zero),
  }));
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
