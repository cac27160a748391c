// Parts with one id may be copies of each other, or belong to different dialogs.

import { hash } from 'node:crypto';
import { type Group, groupBy, increment } from '@dialometer/core/collections';
import { HOUR_SECONDS } from '@dialometer/core/time';
import type { ImportLog } from '../input/import-log.ts';
import type { Found } from '../input/read-files.ts';
import { inOrder, type Timed } from './part-order.ts';
import type { Part } from './piece.ts';

/** An id such as 17 or call-17, which the next file may use again. */
const COUNTER = /^\D{0,12}\d{1,6}$/;
/** Rows in two files with such an id are of one dialog if at most this many seconds lie between. */
const LONGEST_PAUSE = HOUR_SECONDS;

/** Daily tables may each number their dialogs from 1. Their rows join only where they fit together. */
export function byDialog(group: readonly Found<Part>[]): Group<Found<Part>>[] {
  const runs = runsByFile(group);
  if (runs.length === 1) return runs;
  const dialogs: Group<Found<Part>>[] = [];
  const byContent = new Map<string, Found<Part>[]>();
  for (const run of runs) {
    const content = partsOf(run).map(keyOf).join();
    const latest = dialogs.at(-1);
    const known =
      byContent.get(content) ??
      (latest && belongTogether(partsOf(latest), partsOf(run)) ? latest : undefined);
    if (known) for (const found of run) known.push(found);
    else dialogs.push(run);
    byContent.set(content, known ?? run);
  }
  return dialogs;
}

/** A run is what one file holds of the parts with one id. */
function runsByFile(group: readonly Found<Part>[]): Group<Found<Part>>[] {
  return [...groupBy(group, ({ place }) => place.file).values()];
}

function partsOf(found: readonly Found<Part>[]): Part[] {
  return found.map(({ item }) => item);
}

function belongTogether(known: readonly Part[], run: readonly Part[]): boolean {
  const all = [...known, ...run];
  if (all.some(({ recordId }) => recordId !== undefined)) return true;
  const isNumbered = all.every(({ number }) => number !== undefined);
  if (isNumbered && contradicts(known, run)) return false;
  if (!COUNTER.test(run[0]?.draft.id ?? '')) return true;
  if (isNumbered && !known.some(({ number }) => number === run[0]?.number)) return true;
  if (all.every(({ time }) => time))
    return overlap(known, run) || longestPause(all) <= LONGEST_PAUSE;
  if (isNumbered) return overlap(known, run) || (run[0]?.number ?? 0) > 1;
  return run.every((part, at) => at >= known.length || saidIn(known[at]) === saidIn(part));
}

/** Whether a speaker's turn with one number has other words in each. */
function contradicts(known: readonly Part[], run: readonly Part[]): boolean {
  const slotOf = ({ number, speakerName }: Part) => `${number} ${speakerName}`;
  const slots = groupBy(known, slotOf);
  return run.some((part) =>
    slots.get(slotOf(part))?.every((other) => saidIn(other) !== saidIn(part)),
  );
}

function overlap(known: readonly Part[], run: readonly Part[]): boolean {
  const keys = new Set(known.map(keyOf));
  return run.some((part) => keys.has(keyOf(part)));
}

function longestPause(parts: readonly Part[]): number {
  const timed = inOrder(parts.map((part) => ({ ...part, number: undefined })));
  return timed.reduce(
    (most, { time = 0 }, at) => Math.max(most, time - (timed[at - 1]?.time ?? time)),
    0,
  );
}

function saidIn(part: Part | undefined): string {
  return JSON.stringify(part?.draft.turns.map(({ text }) => text));
}

function keyOf(part: Part): string {
  return JSON.stringify([part.time, saidIn(part)]);
}

/** Where a session ends by itself after a pause, the next one may have the same id. */
export function bySession(timed: readonly Timed[]): Timed[][] {
  const sessions: Timed[][] = [];
  for (const [at, one] of timed.entries()) {
    const pause = (one.time ?? 0) - (timed[at - 1]?.time ?? Infinity);
    if (at === 0 || pause > (one.part.idleSeconds ?? Infinity)) sessions.push([]);
    sessions.at(-1)?.push(one);
  }
  return sessions;
}

/** Overlapping exports hold some records twice. */
export function withoutCopies(group: readonly Found<Part>[], { note }: ImportLog): Part[] {
  const runs = runsByFile(group).map(partsOf);
  const parts = new Map<unknown, Part>();
  for (const run of runs) {
    const keys = runs.length > 1 ? contentKeys(run) : run;
    for (const [index, part] of run.entries()) {
      const key = part.recordId ?? keys[index];
      if (!parts.has(key)) parts.set(key, part);
    }
  }
  if (parts.size < group.length) note('Records that came twice were read once');
  return [...parts.values()];
}

/**
 * Rows have no ids, and people repeat themselves. A row copies one in another file if it has the
 * same number or time or, lacking those, if the dialog's rows up to it are the same.
 */
function contentKeys(run: readonly Part[]): string[] {
  const occurrences = new Map<string, number>();
  let soFar = '';
  return run.map((part) => {
    const row = JSON.stringify([part.number, part.speakerName, keyOf(part)]);
    soFar = hash('sha1', soFar + row);
    const content = part.number !== undefined || part.time ? row : soFar;
    return `${increment(occurrences, content)} ${content}`;
  });
}
