// SRT and WebVTT: one dialog in a file, with the speaker as a voice tag or a name before a colon.

import { basename } from 'node:path';
import { advice, option } from '@dialometer/core/advice';
import type { Speaker, Turn } from '@dialometer/core/dialog';
import { invalid, type Place } from '@dialometer/core/error';
import { refuseLongRecord } from '../input/limits.ts';
import type { InputRecord } from '../input/records.ts';
import { timeOf } from '../input/times.ts';
import { withoutMarkup } from './markup.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';
import { type Speakers, unknownSpeaker } from './speakers.ts';

const TIMES = /^[ \t]*((?:\d+:)?\d\d?:\d\d(?:[.,]\d+)?) *--> *((?:\d+:)?\d\d?:\d\d(?:[.,]\d+)?)/m;
const VOICE = /^<v(?:\.\S+)?\s+([^>]+)>(.*)$/s;
const NAME =
  /^(?:[-–] ?|>> ?)?(?:\[([^\]]{1,40})\]:?|(\p{L}[\p{L}\d ._'-]{0,39})[:：](?!\/\/))\s*(.*)$/su;

interface Line {
  readonly name: string | undefined;
  readonly isTagged: boolean;
  readonly text: string;
  /** With the name, for where that is only a word before a colon. */
  readonly whole: string;
  readonly start: number | undefined;
  readonly end: number | undefined;
}

/** The one record of a subtitle file. Undefined for other text. */
export function subtitleRecords(
  file: string,
  head: string,
  text: AsyncIterable<string>,
): AsyncIterable<InputRecord> | undefined {
  if (!/^\s*WEBVTT/.test(head) && !TIMES.test(head.trimStart().split('\n', 6).join('\n'))) return;
  return (async function* () {
    let subtitles = '';
    for await (const block of text) {
      subtitles += block;
      refuseLongRecord(subtitles.length, { file }, 'Save each dialog in a file of its own.');
    }
    yield { fields: { subtitles }, place: { file } };
  })();
}

export function subtitleReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'subtitles',
    aliases: ['srt', 'vtt', 'webvtt'],
    recognises: ({ subtitles }) => typeof subtitles === 'string',
    read({ subtitles }, { note, place }) {
      const spoken = spokenIn(linesIn(`${subtitles}`), speakers);
      const roles = speakers.ofRows(spoken, note);
      const turns = spoken.map(({ turn }, at) => ({ ...turn, speaker: roles[at] as Speaker }));
      return [{ kind: 'dialog', draft: { turns, aliases: [stemOf(place)] } }];
    },
  };
}

function stemOf({ file }: Place): string {
  return basename(file).replace(/(\.\w+)?(\.gz)?$/, '');
}

/** A cue's text runs from its times to an empty line. Numbers, names and notes stand outside that. */
function linesIn(subtitles: string): Line[] {
  const rows = subtitles.replace(/(?<=\S)(?=<v[ .])/g, '\n').split('\n');
  const lines: Line[] = [];
  let times: RegExpExecArray | null = null;
  let hasText = false;
  for (const [at, row] of rows.entries()) {
    const content = row.trim();
    if (TIMES.test(row)) [times, hasText] = [TIMES.exec(row), false];
    else if (!content) times = hasText ? null : times;
    else if (
      times &&
      !(TIMES.test(rows[at + 1] ?? '') && (/^\d+$/.test(content) || !rows[at - 1]))
    ) {
      hasText = true;
      const voice = VOICE.exec(content);
      const whole = withoutMarkup(content.replace(/\{\\[^{}]*\}/g, ''));
      const [, bracketed, named, text = whole] = voice ? [] : (NAME.exec(whole) ?? []);
      const name = voice?.[1] ?? (bracketed && text ? bracketed : named);
      const [start, end] = [timeOf(times[1]), timeOf(times[2])];
      lines.push({ name, isTagged: Boolean(voice), text, whole, start, end });
    }
  }
  return lines;
}

/** A speaker's cues that follow each other make one turn. */
function spokenIn(lines: readonly Line[], speakers: Speakers) {
  const known = new Set(
    lines.flatMap(({ name }) => (name && speakers.knows(name) ? speakers.of(name) : [])),
  );
  const isSpeaker = ({ name, isTagged }: Line) =>
    name !== undefined && (isTagged || speakers.knows(name) || known.size < 2);
  const unknownNames = lines.filter(
    (line) => isSpeaker(line) && !speakers.knows(line.name as string),
  );
  if (unknownNames.length > 0)
    throw unknownSpeaker(...new Set(unknownNames.map(({ name }) => name)));
  const spoken: { name: string; turn: Omit<Turn, 'speaker'> }[] = [];
  for (const line of lines) {
    const previous = spoken.at(-1);
    const [name, text] = isSpeaker(line) ? [line.name, line.text] : [previous?.name, line.whole];
    if (name === undefined) {
      throw invalid(
        'these subtitles do not say who speaks first',
        advice`Start a cue with a name, as in "Agent:" or "<v Agent>", and give other names with ${option('speakers')}.`,
      );
    }
    if (previous?.name !== name)
      spoken.push({ name, turn: { text, start: line.start, end: line.end } });
    else
      Object.assign(previous.turn, { text: `${previous.turn.text} ${text}`.trim(), end: line.end });
  }
  return spoken;
}
