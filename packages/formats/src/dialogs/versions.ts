// What to make of a dialog whose id comes back: the same one, a longer one, or another.

import { advice, option } from '@dialometer/core/advice';
import {
  DEFAULT_SYSTEM,
  type Dialog,
  type Turn,
  withoutInstructions,
} from '@dialometer/core/dialog';
import { DialometerError } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { splitReasoning } from '@dialometer/core/reasoning';
import { DAY_SECONDS } from '@dialometer/core/time';
import { toMilliseconds } from '../input/times.ts';
import { turnKey } from './new-turns.ts';

export interface Version {
  readonly dialog: Dialog;
  readonly digest: Buffer;
  /** Stored by release 0.1.0, whose readers may have read its log otherwise. */
  readonly fromFirstRelease?: boolean;
  /** From a log of events, which may hold only some of its turns. */
  readonly isExcerpt?: boolean;
  readonly otherUsers?: readonly string[];
}

/** After a longer pause, a session's id is taken to have been used again. */
const LONGEST_PAUSE_SECONDS = DAY_SECONDS;

/**
 * The longer dialog if `incoming` adds turns to `known`, and undefined if it adds none. Another
 * dialog under the same id is an error.
 */
export function grownDialog(known: Version, incoming: Version): Dialog | undefined {
  if (!mayBeOne(known, incoming)) throw conflict(known.dialog, incoming.dialog);
  if (known.digest.equals(incoming.digest)) return undefined;
  if (known.fromFirstRelease) return grownSinceFirstRelease(known.dialog, incoming.dialog);
  if (incoming.isExcerpt) return grownByExcerpt(known.dialog, incoming.dialog);
  const [before, after] = [turnTexts(known.dialog.turns), turnTexts(incoming.dialog.turns)];
  if (after.length < before.length && startsWith(before, after)) return undefined;
  if (after.length > before.length && startsWith(after, before)) return incoming.dialog;
  throw conflict(known.dialog, incoming.dialog);
}

/** The stored text may differ from today's reading of the same log, so most of the words must do. */
function grownSinceFirstRelease(known: Dialog, incoming: Dialog): Dialog | undefined {
  const [before, after] = [spokenWords(known.turns), spokenWords(incoming.turns)];
  if (startsWith(before, after)) return undefined;
  if (startsWith(after, before)) return incoming;
  const stored = before.join(' ');
  if (after.filter((words) => stored.includes(words)).length > after.length / 2) return undefined;
  throw conflict(known, incoming);
}

function grownByExcerpt(known: Dialog, excerpt: Dialog): Dialog | undefined {
  const [before, after] = [turnTexts(known.turns), turnTexts(excerpt.turns)];
  if (startsWith(before, after)) return undefined;
  if (startsWith(after, before)) {
    // A later request repeats the history without its times, so the known turns keep theirs.
    const added = withoutInstructions(excerpt.turns).slice(before.length);
    return secondsFrom(known, excerpt) > 0 ? withTurns(known, excerpt, added) : excerpt;
  }
  const whole = joinedByTime(known, excerpt);
  if (!whole) throw conflict(known, excerpt);
  return whole.turns.length > known.turns.length ? whole : undefined;
}

/** What stays the same when a log is exported again. Clients rewrite their instructions. */
export function turnTexts(turns: readonly Turn[]): string[] {
  return withoutInstructions(turns).map(turnKey);
}

/**
 * Release 0.1.0 took reasoning and tools' JSON for speech, wrote "[text]" for what it missed,
 * and left a subtitle's next cue in the text. This is what both releases read alike.
 */
export function spokenWords(turns: readonly Turn[]): string[] {
  return withoutInstructions(turns)
    .filter(({ speaker }) => speaker !== 'tool')
    .map(({ text }) =>
      splitReasoning(text)
        .speech.replace(/\[[^[\]]*\]|^\s*\{.*\}\s*$/gms, '')
        .replace(/\n\d+\n[\d:,.]+ --> [\d:,.]+$/, '')
        .replace(/\s+/g, ''),
    )
    .filter((words) => words !== '');
}

function startsWith(whole: readonly string[], start: readonly string[]): boolean {
  return start.every((words, index) => words === whole[index]);
}

function mayBeOne(known: Version, incoming: Version): boolean {
  const [a, b] = [known.dialog, incoming.dialog];
  if (known.fromFirstRelease && a.system === DEFAULT_SYSTEM && !differ(a.startedAt, b.startedAt))
    return true;
  if (incoming.isExcerpt) return a.system === b.system;
  const isSameUser =
    known.fromFirstRelease ||
    !differ(a.user, b.user) ||
    incoming.otherUsers?.some((user) => user === a.user) ||
    known.otherUsers?.some((user) => user === b.user);
  return a.system === b.system && Boolean(isSameUser) && !differ(a.startedAt, b.startedAt);
}

function differ(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && a !== b;
}

/** NaN unless both have a start. */
function secondsFrom(a: Dialog, b: Dialog): number {
  return (Date.parse(b.startedAt ?? '') - Date.parse(a.startedAt ?? '')) / 1000;
}

/** The earlier dialog, and what the later one holds after its end. */
function joinedByTime(a: Dialog, b: Dialog): Dialog | undefined {
  const [earlier, later] = secondsFrom(a, b) > 0 ? [a, b] : [b, a];
  const offset = secondsFrom(earlier, later);
  const end = earlier.turns.reduce((last, { start = 0 }) => Math.max(last, start), 0);
  if (!(offset > 0 && offset - end <= LONGEST_PAUSE_SECONDS)) return undefined;
  const turns = withoutInstructions(later.turns);
  const firstNew = turns.findIndex(({ start = 0 }) => toMilliseconds(offset + start) > end);
  const shared = firstNew < 0 ? turns : turns.slice(0, firstNew);
  const known = new Set(turnTexts(earlier.turns));
  if (!turnTexts(shared).every((text) => known.has(text))) return undefined;
  return withTurns(earlier, later, turns.slice(shared.length));
}

function withTurns(earlier: Dialog, later: Dialog, turns: readonly Turn[]): Dialog {
  const offset = secondsFrom(earlier, later);
  const shifted = (time?: number) => (time === undefined ? time : toMilliseconds(time + offset));
  return {
    ...earlier,
    user: later.user ?? earlier.user,
    taskSuccess: later.taskSuccess ?? earlier.taskSuccess,
    meta: (earlier.meta ?? later.meta) && { ...later.meta, ...earlier.meta },
    turns: [
      ...earlier.turns,
      ...turns.map((turn) => ({ ...turn, start: shifted(turn.start), end: shifted(turn.end) })),
    ],
  };
}

function conflict({ system: earlier }: Dialog, { id, system }: Dialog): DialometerError {
  if (system !== earlier) {
    const cause = `dialog ${quoted(id)} comes back for system ${quoted(system)}, but is one of ${quoted(earlier)}`;
    return new DialometerError('conflict', cause, {
      remedy: advice`Check ${option('system')}. If the systems' logs share their ids, import each by itself, and tell them apart with ${option('idPrefix', `${system}-`)}.`,
    });
  }
  return new DialometerError('conflict', `dialog ${quoted(id)} comes back with other content`, {
    remedy: advice`Give it an id of its own, or name another corpus with ${option('corpus')}.`,
  });
}
