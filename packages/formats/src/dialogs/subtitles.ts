// SRT and WebVTT: one dialog in a file, with the speaker as a voice tag or a name before a colon.

import { basename } from 'node:path';
import { advice, option } from '@dialometer/core/advice';
import type { Turn } from '@dialometer/core/dialog';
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

/** SRT has its first times within this many lines. */
const TIMES_WITHIN = 6;
/** Such as {\an8}, which places a cue on the screen. */
const STYLE_CODE = /\{\\[^{}]*\}/g;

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
  const opening = head.trimStart().split('\n', TIMES_WITHIN).join('\n');
  if (!opening.startsWith('WEBVTT') && !TIMES.test(opening)) return undefined;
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
      const speakerOf = speakers.ofRows(spoken, note);
      const turns = spoken.map(({ name, turn }) => ({ speaker: speakerOf(name), ...turn }));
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
    // The number or name of the next cue may follow without an empty line.
    const isCueId = TIMES.test(rows[at + 1] ?? '') && (/^\d+$/.test(content) || !rows[at - 1]);
    const newTimes = TIMES.exec(row);
    if (newTimes) {
      times = newTimes;
      hasText = false;
    } else if (!content) {
      if (hasText) times = null;
    } else if (times && !isCueId) {
      hasText = true;
      lines.push(lineOf(content, times));
    }
  }
  return lines;
}

function lineOf(content: string, [, start, end]: RegExpExecArray): Line {
  const voice = VOICE.exec(content);
  const whole = withoutMarkup(content.replace(STYLE_CODE, ''));
  const [, bracketed, named, text = whole] = voice ? [] : (NAME.exec(whole) ?? []);
  // Brackets with nothing after them hold a sound, as in [Music].
  const name = voice?.[1] ?? (bracketed && text ? bracketed : named);
  return { name, isTagged: Boolean(voice), text, whole, start: timeOf(start), end: timeOf(end) };
}

/** A speaker's cues that follow each other make one turn. */
function spokenIn(lines: readonly Line[], speakers: Speakers) {
  const known = new Set(
    lines.flatMap(({ name }) => (name && speakers.knows(name) ? speakers.of(name) : [])),
  );
  // Once two speakers are known, any other word before a colon is only a word.
  const isSpeaker = (line: Line): line is Line & { name: string } =>
    line.name !== undefined && (line.isTagged || speakers.knows(line.name) || known.size < 2);
  const names = new Set(lines.filter(isSpeaker).map(({ name }) => name));
  const unknownNames = [...names].filter((name) => !speakers.knows(name));
  if (unknownNames.length > 0) throw unknownSpeaker(unknownNames);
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
