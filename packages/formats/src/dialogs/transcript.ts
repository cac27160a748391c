// Plain text with "System:" and "User:" in front of each turn.

import { advice, option } from '@dialometer/core/advice';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { DIALOG_ID_NAMES } from '../input/id-columns.ts';
import { refuseLongRecord } from '../input/limits.ts';
import { limitedLinesOf } from '../input/lines.ts';
import type { ReadContext } from '../input/read-files.ts';
import type { InputRecord } from '../input/records.ts';
import { dateOf, readingsOfTime, secondsBetween, timeOf } from '../input/times.ts';
import { idOf, textFrom } from '../input/values.ts';
import { mergedMeta, metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';
import { type Speakers, unknownSpeaker } from './speakers.ts';

/** "User: text", also as "[00:12] User: text", "U3: text", "User(3): text" and "**User:** text". */
const TURN =
  /^\s{0,20}(?:\[([\d:.TZ -]{4,30})\] ?)?(\*\*)?(\p{L}[\p{L} _-]{0,24}?) ?(?:\d{1,4}|\(\d{1,4}\))? ?(?:[:：]\2|\2[:：])(?!\/\/)(.*)$/su;
const NAME_AND_VALUE = /^\s*(\p{L}[\p{L} _-]{0,24}):(.*)$/su;
/** A line of dashes or the like. */
const DIVIDER = /^\s*([-=*_#])\1{2,}\s*$/;
const HEADER_FIELD = /^(date|time|id|title|topic|subject|channel|conversation|dialog(ue)?) ?:/i;
const HEADING =
  /^[-=#* ]{0,20}(?:dialog|dialogue|conversation|call|session)(?:[ _]id)?(?: ?[:#] ?| (?=\S*\d))(\S{1,200}?):?[-=#* ]{0,20}$/i;

const FIELDS = {
  transcript: ['conversation', 'dialogue', 'dialog', 'text', 'context'],
  dialog_id: [...DIALOG_ID_NAMES, 'id'],
  system: ['version'],
  user: ['user_id'],
};

export function turnOn(line: string, speakers: Speakers) {
  const [, time, , name, text = ''] = TURN.exec(line) ?? [];
  return name !== undefined && speakers.knowsInProse(name) ? { time, name, text } : undefined;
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
      const { header, body } = splitHeader(textFrom(cells.transcript), speakers);
      const firstTurn = body.split('\n').find((line) => turnOn(line, speakers)) ?? '';
      const draft = {
        id: idOf(cells.dialog_id, 'dialog_id'),
        system: idOf(cells.system, 'system'),
        user: idOf(cells.user, 'user'),
        startedAt: dateOf(turnOn(firstTurn, speakers)?.time, context.note),
        meta: mergedMeta(header, metaOf(record, context.columns.match(record, FIELDS).others)),
        turns: turnsOfTranscript(body, speakers, context),
      };
      return [{ kind: 'dialog', draft }];
    },
  };
}

/**
 * What stands before the first turn, such as "Date: 2024-02-01", is about the dialog. "Model: tiny"
 * is too, where the system goes by another name.
 */
function splitHeader(transcript: string, speakers: Speakers) {
  const lines = transcript.split('\n');
  const names = lines.map((line) => turnOn(line, speakers)?.name.toLowerCase());
  const hasOtherName = names.some(
    (name) => name && name !== 'model' && speakers.inMessages(name) === 'system',
  );
  const isHeader = (name: string) =>
    name === 'model' && hasOtherName && names.indexOf(name) === names.lastIndexOf(name);
  const firstTurn = names.findIndex((name) => name && !isHeader(name));
  const start = Math.max(0, firstTurn);
  const end = start > 0 ? endOfTurns(lines, names.findLastIndex(Boolean)) : lines.length;
  const fields = new Map<string, string>();
  for (const line of [...lines.slice(0, start), ...lines.slice(end)]) {
    const [, name = 'heading', value = line] = NAME_AND_VALUE.exec(line) ?? [];
    fields.set(name, `${fields.get(name) ?? ''}\n${value}`);
  }
  return { header: metaOf(Object.fromEntries(fields)), body: lines.slice(start, end).join('\n') };
}

/** A transcript with fields above its turns may have more below them, after an empty line. */
function endOfTurns(lines: readonly string[], lastTurn: number): number {
  const end = lines.findIndex(
    (line, at) => at > lastTurn && TURN.test(line) && !lines[at - 1]?.trim(),
  );
  return end > 0 && lines.slice(end).filter((line) => TURN.test(line)).length > 1
    ? end
    : lines.length;
}

/** Text that was copied from a page may have lost its line breaks. */
function unjoined(line: string): string[] {
  const turns = line.split(/ (?=(?:System|User): )/);
  return turns.length > 2 ? turns : [line];
}

export function turnsOfTranscript(
  transcript: string,
  speakers: Speakers,
  { note }: ReadContext,
): Turn[] {
  const { spoken, unknownNames } = spokenIn(transcript, speakers, note);
  const speakerOf = speakers.ofRows(spoken, note);
  const zero = timeOf(spoken.find(({ time }) => time)?.time) ?? 0;
  const turns = spoken.map(({ name, time, text }) => {
    const readings = readingsOfTime(time);
    const start = readings && secondsBetween([zero], readings);
    return { speaker: speakerOf(name), text: text.trim(), start };
  });
  const [unknownName] = unknownNames;
  if (unknownName && new Set(turns.map(({ speaker }) => speaker)).size < 2)
    throw unknownSpeaker([unknownName]);
  for (const name of unknownNames) {
    note(
      advice`Lines that start with ${quoted(`${name}:`)} were read as part of the turn before; ${option('speakers')} makes it a speaker`,
    );
  }
  return turns;
}

/** `unknownNames` stand before a colon as speakers do, and may be only a word such as "Note". */
function spokenIn(transcript: string, speakers: Speakers, note: ReadContext['note']) {
  const spoken: { time?: string; name: string; text: string }[] = [];
  const unknownNames: string[] = [];
  for (const line of transcript.split('\n').flatMap(unjoined)) {
    const [turn, previous] = [turnOn(line, speakers), spoken.at(-1)];
    if (turn) spoken.push(turn);
    else if (previous) {
      const name = TURN.exec(line)?.[3];
      if (name) unknownNames.push(name);
      previous.text += `\n${line.trimEnd()}`;
    } else if (line.trim()) note('Text before the first turn was ignored');
  }
  if (spoken.length > 0) return { spoken, unknownNames };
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
  // Empty lines do not divide dialogs where one follows every exchange, or where there are headings.
  const emptyLinesDivide =
    turnCounts.some((count) => count > 2) && !head.split('\n').some((line) => HEADING.test(line));

  async function* records() {
    let dialog = { id: '', transcript: '', turns: 0, line: 1 };
    let afterEmptyLine = false;
    /** A divider and what follows it, until that shows whether it divides dialogs or is Markdown. */
    let divider: { text: string; line: number } | undefined;
    function* finished(line: number) {
      if (dialog.turns === 0) return;
      const { id, transcript } = dialog;
      yield { fields: { id, transcript }, place: { file, line: dialog.line } };
      dialog = { id: '', transcript: '', turns: 0, line };
    }
    for await (const { text: content, line } of limitedLinesOf(file, text)) {
      const heading = HEADING.exec(content)?.[1];
      const isTurn = turnOn(content, speakers) !== undefined;
      const startsDialog = isTurn || HEADER_FIELD.test(content);
      if (DIVIDER.test(content) || (divider && !content.trim())) {
        divider = { text: `${divider?.text ?? ''}${content}\n`, line: divider?.line ?? line };
        continue;
      }
      if (heading !== undefined || (divider && startsDialog))
        yield* finished(divider?.line ?? line);
      else if (isTurn && afterEmptyLine && emptyLinesDivide) yield* finished(line);
      else if (dialog.turns > 0) dialog.transcript += divider?.text ?? '';
      divider = undefined;
      dialog.id = heading ?? dialog.id;
      if (isTurn) dialog.turns++;
      if (heading === undefined) dialog.transcript += `${content}\n`;
      refuseLongRecord(
        dialog.transcript.length,
        { file, line: dialog.line },
        'Put a line of --- between dialogs.',
      );
      afterEmptyLine = content.trim() === '';
    }
    yield* finished(0);
  }
  return records();
}
