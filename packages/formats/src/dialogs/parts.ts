// Groups rows, exchanges and traces into dialogs, wherever in the input they stand.

import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { advice, option } from '@dialometer/core/advice';
import { groupBy } from '@dialometer/core/collections';
import type { Speaker, Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { ImportLog } from '../input/import-log.ts';
import type { Found } from '../input/read-files.ts';
import { AMBIGUOUS_DATE, isDate, isoDate, toMilliseconds } from '../input/times.ts';
import { usersOf } from './about.ts';
import { newTurns } from './histories.ts';
import { joinedMeta } from './meta.ts';
import { earliest, inOrder, type Timed } from './part-order.ts';
import type { Draft, Part } from './piece.ts';
import type { Speakers } from './speakers.ts';
import { Groups } from './spool.ts';

/** An id such as 17 or call-17, which the next file may use again. */
const COUNTER = /^\D{0,12}\d{1,6}$/;
/** Rows in two files with such an id are of one dialog if at most this many seconds lie between. */
const LONGEST_PAUSE = 3600;

export class Parts {
  readonly #groups = new Groups<Part>('dialog');
  #idsMayNumberRows = true;
  #firstFile = '';
  /** Month first and day first, less the one that some date has ruled out. */
  readonly #dateReadings = new Set([0, 1]);

  add(found: Found<Part>): void {
    const { item, place } = found;
    this.#firstFile ||= place.file;
    const size = this.#groups.add(JSON.stringify(item.draft.id ?? [place.file]), found);
    if (!item.idIsGuess || size > 1) this.#idsMayNumberRows = false;
    if (item.time?.some(isDate)) this.#dateReadings.delete(item.time.findIndex(Number.isNaN));
  }

  /** In the order of their first parts. */
  *dialogs(speakers: Speakers, log: ImportLog): Generator<Found<Draft>> {
    if (this.#idsMayNumberRows && this.#groups.size > 1) {
      throw invalid(
        'no two rows have the same "id", so it seems to name turns and not dialogs',
        advice`Name the column of the dialogs' ids with ${option('map', { dialog_id: 'COLUMN' })}.`,
        { file: this.#firstFile },
      );
    }
    const [only, rival] = this.#dateReadings;
    for (const group of this.#groups) {
      for (const [index, found] of byDialog(group).entries()) {
        const { item: first, place } = found[0] as Found<Part>;
        const hasDates = first.time?.some(isDate) && rival === undefined;
        const sessions = bySession(inOrder(withoutCopies(found, log), hasDates ? only : undefined));
        for (const [later, timed] of sessions.entries()) {
          const item = log.attempt(place, () => joined(timed, hasDates === true, speakers, log));
          if (!item) continue;
          if (index > 0 || later > 0) {
            log.note('Ids that came again for another dialog got "@" and its file or time added');
            item.id += `@${later > 0 ? item.startedAt : basename(place.file)}`;
          }
          yield { item, place };
        }
      }
    }
  }

  close(): void {
    this.#groups.close();
  }
}

/** Daily tables may each number their dialogs from 1. Their rows join only where they fit together. */
function byDialog(group: readonly Found<Part>[]): Found<Part>[][] {
  const dialogs: Found<Part>[][] = [];
  for (const run of groupBy(group, ({ place }) => place.file).values()) {
    const known = dialogs.findLast((found) => belongTogether(partsOf(found), partsOf(run)));
    if (known) for (const found of run) known.push(found);
    else dialogs.push(run);
  }
  return dialogs;
}

function partsOf(found: readonly Found<Part>[]): Part[] {
  return found.map(({ item }) => item);
}

function belongTogether(known: readonly Part[], run: readonly Part[]): boolean {
  const all = [...known, ...run];
  if (all.some(({ recordId }) => recordId !== undefined)) return true;
  const mayComeAgain = COUNTER.test(run[0]?.draft.id ?? '');
  const isTimed = all.every(({ time }) => time);
  if (isTimed && mayComeAgain) {
    const timed = inOrder(all.map((part) => ({ ...part, number: undefined })));
    const isApart = timed.some(
      ({ time = 0 }, at) => time - (timed[at - 1]?.time ?? time) > LONGEST_PAUSE,
    );
    const isCopy = new Set(all.map(keyOf)).size < all.length;
    const goesOn = (run[0]?.number ?? 0) > (known.at(-1)?.number ?? Infinity);
    if (isApart && !isCopy && !goesOn) return false;
  }
  if (all.every(({ number }) => number !== undefined)) {
    const slotOf = ({ number, speakerName }: Part) => `${number} ${speakerName}`;
    const slots = groupBy(known, slotOf);
    return (
      run.every(
        (part) => slots.get(slotOf(part))?.some((other) => saidIn(other) === saidIn(part)) ?? true,
      ) &&
      (!mayComeAgain || known[0]?.number !== run[0]?.number || saidIn(known[0]) === saidIn(run[0]))
    );
  }
  return (
    isTimed ||
    !mayComeAgain ||
    run.every((part, at) => at >= known.length || saidIn(known[at]) === saidIn(part))
  );
}

function saidIn(part: Part | undefined): string {
  return JSON.stringify(part?.draft.turns.map(({ text }) => text));
}

function keyOf(part: Part): string {
  return JSON.stringify([part.time, saidIn(part)]);
}

/** Where a session ends by itself after a pause, the next one may have the same id. */
function bySession(timed: readonly Timed[]): Timed[][] {
  const sessions: Timed[][] = [];
  for (const [at, one] of timed.entries()) {
    const pause = (one.time ?? 0) - (timed[at - 1]?.time ?? Infinity);
    if (at === 0 || pause > (one.part.idleSeconds ?? Infinity)) sessions.push([]);
    sessions.at(-1)?.push(one);
  }
  return sessions;
}

/** Overlapping exports hold some records twice. */
function withoutCopies(group: readonly Found<Part>[], { note }: ImportLog): Part[] {
  const runs = [...groupBy(group, ({ place }) => place.file).values()].map(partsOf);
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
    occurrences.set(content, (occurrences.get(content) ?? 0) + 1);
    return `${occurrences.get(content)} ${content}`;
  });
}

function joined(
  timed: readonly Timed[],
  readingIsKnown: boolean,
  speakers: Speakers,
  { note }: ImportLog,
): Draft {
  const zero = earliest(timed);
  const turns: Turn[] = [];
  const named: { turn: Turn; name: string }[] = [];
  for (const { part, time = zero } of timed) {
    const { draft, repeatsHistory, speakerName } = part;
    const offset = part.time ? time - zero : 0;
    for (const turn of repeatsHistory ? newTurns(turns, draft.turns) : draft.turns) {
      if (speakerName && !turn.tool) named.push({ turn, name: speakerName });
      if (turn.start !== undefined) turn.start = toMilliseconds(turn.start + offset);
      if (turn.end !== undefined) turn.end = toMilliseconds(turn.end + offset);
      turns.push(turn);
    }
  }
  const cast = speakers.ofRows(
    named.map(({ name }) => name),
    note,
  );
  for (const [at, { turn }] of named.entries()) turn.speaker = cast[at] as Speaker;
  nameResults(turns);
  if (turns.length === 1) note('Dialogs have a single turn; if all do, check the column of ids');

  const drafts = timed.map(({ part }) => part.draft);
  const first = <Field extends keyof Draft>(field: Field) =>
    drafts.find((draft) => draft[field] !== undefined)?.[field];
  const [id, system] = [first('id'), first('system')];
  const rival = drafts.find((draft) => draft.system !== undefined && draft.system !== system);
  const isEventLog = timed[0]?.part.recordId !== undefined;
  // In an event log, that is a release during the session. In a table, it is two dialogs.
  if (rival && isEventLog) note('Sessions that span two versions count for the first');
  else if (rival) {
    const cause = `dialog ${quoted(id)} has rows of both ${quoted(system)} and ${quoted(rival.system)}`;
    const map = option('map', { dialog_id: 'system+dialog_id' });
    throw invalid(cause, advice`Give each system's dialogs ids of their own, as with ${map}.`);
  }
  const isAmbiguous =
    !readingIsKnown && timed.every(({ part }) => new Set(part.time?.filter(isDate)).size > 1);
  if (isAmbiguous) note(AMBIGUOUS_DATE);
  const aliases = drafts.flatMap(({ aliases = [] }) => aliases);
  return {
    id,
    system,
    ...usersOf(drafts.flatMap(({ user, otherUsers = [] }) => [...otherUsers, user])),
    startedAt: first('startedAt') ?? (isAmbiguous ? undefined : isoDate(zero)),
    task: first('task'),
    taskSuccess: first('taskSuccess'),
    meta: joinedMeta(drafts.map(({ meta }) => meta)),
    ...(aliases.length > 0 && { aliases }),
    ...(isEventLog && { isExcerpt: true }),
    // A table repeats what is said of the dialog in every row, or gives it in the last.
    ratings: drafts.findLast(({ ratings }) => ratings)?.ratings,
    scores: drafts.findLast(({ scores }) => scores)?.scores,
    turns,
  };
}

/** A result in a record of its own does not name its tool. Results come in the order of the calls. */
function nameResults(turns: readonly Turn[]): void {
  const open: (string | undefined)[] = [];
  for (const { tool, speaker } of turns) {
    if (speaker === 'user') open.length = 0;
    if (tool?.phase === 'call') open.push(tool.name);
    else if (tool) {
      const name = open.shift();
      tool.name ??= name;
    }
  }
}
