// Groups rows, exchanges and spans into dialogs, wherever in the input they stand.

import { hash } from 'node:crypto';
import { groupBy } from '@dialometer/core/collections';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { counted, quoted } from '@dialometer/core/phrases';
import type { ImportLog } from '../input/import-log.ts';
import { LIMITS } from '../input/limits.ts';
import type { Found } from '../input/read-files.ts';
import { toMilliseconds } from '../input/times.ts';
import { refuseManyTurns } from './canonical.ts';
import { newTurns } from './histories.ts';
import type { Draft, Part } from './piece.ts';
import type { Speakers } from './speakers.ts';
import { Spool } from './spool.ts';

/** One shelf at a time is in memory. */
const DIALOGS_PER_SHELF = 200;

export class Parts {
  readonly #spool = new Spool<Found<Part> & { dialog: number }>();
  readonly #dialogs = new Map<string, number>();
  readonly #partCounts: number[] = [];
  #idsMayNumberRows = true;
  #firstFile = '';

  add(found: Found<Part>): void {
    this.#firstFile ||= found.place.file;
    const key = JSON.stringify(found.item.draft.id ?? [found.place.file]);
    const dialog = this.#dialogs.get(key) ?? this.#dialogs.size;
    if (dialog === LIMITS.groupedDialogs) {
      const cause = `one import puts together at most ${counted(dialog, 'dialog')} from rows`;
      throw invalid(cause, 'Split the input between dialogs, and import each part.', found.place);
    }
    this.#dialogs.set(key, dialog);
    this.#partCounts[dialog] = (this.#partCounts[dialog] ?? 0) + 1;
    refuseManyTurns(this.#partCounts[dialog], found.place);
    if (!found.item.idIsGuess || this.#partCounts[dialog] > 1) this.#idsMayNumberRows = false;
    this.#spool.add({ ...found, dialog }, Math.floor(dialog / DIALOGS_PER_SHELF));
  }

  /** In the order of their first parts. */
  *dialogs(speakers: Speakers, log: ImportLog): Generator<Found<Draft>> {
    if (this.#idsMayNumberRows && this.#dialogs.size > 1) {
      throw invalid(
        'no two rows have the same "id", so it seems to name turns and not dialogs',
        "Name the column of the dialogs' ids with --map dialog_id=COLUMN.",
        { file: this.#firstFile },
      );
    }
    for (let shelf = 0; shelf < this.#spool.shelves; shelf++) {
      for (const group of groupBy(this.#spool.items(shelf), ({ dialog }) => dialog).values()) {
        const { place } = group[0] as Found<Part>;
        const item = log.attempt(place, () => joined(withoutCopies(group, log), speakers, log));
        if (item) yield { item, place };
      }
    }
  }

  close(): void {
    this.#spool.close();
  }
}

/** Overlapping exports hold some records twice. */
function withoutCopies(group: readonly Found<Part>[], { note }: ImportLog): Part[] {
  const byFile = [...groupBy(group, ({ place }) => place.file).values()];
  const parts = new Map<unknown, Part>();
  for (const run of byFile.map((found) => found.map(({ item }) => item))) {
    const keys = byFile.length > 1 ? contentKeys(run) : run;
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
 * same number or time or, lacking those, if all of the dialog's rows there are the same.
 */
function contentKeys(run: readonly Part[]): string[] {
  const whole = hash('sha1', JSON.stringify(run));
  const occurrences = new Map<string, number>();
  return run.map((part) => {
    const content = part.number !== undefined || part.time ? JSON.stringify(part) : whole;
    occurrences.set(content, (occurrences.get(content) ?? 0) + 1);
    return `${occurrences.get(content)} ${content}`;
  });
}

function joined(parts: readonly Part[], speakers: Speakers, { note }: ImportLog): Draft {
  const ordered = inOrder(parts);
  const turns: Turn[] = [];
  for (const { part, offset } of ordered) {
    const { draft, repeatsHistory, speakerName } = part;
    for (const turn of repeatsHistory ? newTurns(turns, draft.turns) : draft.turns) {
      if (speakerName) turn.speaker = speakers.inCompany(speakerName, note);
      if (turn.start !== undefined) turn.start = toMilliseconds(turn.start + offset);
      if (turn.end !== undefined) turn.end = toMilliseconds(turn.end + offset);
      turns.push(turn);
    }
  }
  if (turns.length === 1) note('Dialogs have a single turn; if all do, check the column of ids');
  const drafts = ordered.map(({ part }) => part.draft);
  const first = <Field extends keyof Draft>(field: Field) =>
    drafts.find((draft) => draft[field] !== undefined)?.[field];
  const [id, system] = [first('id'), first('system')];
  const rival = drafts.find((draft) => draft.system !== undefined && draft.system !== system);
  // In an event log, that is a release during the session. In a table, it is two dialogs.
  if (rival && parts[0]?.recordId) note('Sessions that span two versions count for the first');
  else if (rival) {
    const cause = `dialog ${quoted(id)} has rows of both ${quoted(system)} and ${quoted(rival.system)}`;
    throw invalid(cause, "Give each system's dialogs ids of their own.");
  }
  return {
    id,
    system,
    user: first('user'),
    taskSuccess: first('taskSuccess'),
    meta: joinedMeta(drafts),
    turns,
  };
}

/** Each part with its seconds from the start of the dialog. */
function inOrder(parts: readonly Part[]): { part: Part; offset: number }[] {
  // Of the two readings of a time, the right one keeps a dialog that passes midnight short.
  const [first, second] = [offsetsOf(parts, 0), offsetsOf(parts, -1)];
  const length = (offsets: number[]) => offsets.reduce((most, offset) => Math.max(most, offset), 0);
  const offsets = Number.isNaN(length(first)) || length(second) < length(first) ? second : first;
  const timed = parts.map((part, index) => ({ part, offset: offsets[index] as number }));
  // Sorting is stable, so time decides between parts with one number.
  if (parts.every(({ time }) => time)) timed.sort((a, b) => a.offset - b.offset);
  if (parts.every(({ number }) => number !== undefined)) {
    timed.sort((a, b) => (a.part.number as number) - (b.part.number as number));
  }
  return timed;
}

function offsetsOf(parts: readonly Part[], reading: number): number[] {
  // The spool's JSON has turned NaN into null.
  const times = parts.map(({ time }) => time && (time.at(reading) ?? Number.NaN));
  const start = times.reduce<number>((least, time) => Math.min(least, time ?? least), Infinity);
  return times.map((time) => (time === undefined ? 0 : time - start));
}

/** A field that changes within the dialog becomes the list of its values. */
function joinedMeta(drafts: readonly Draft[]): Draft['meta'] {
  const fields = groupBy(
    drafts.flatMap(({ meta = {} }) => Object.entries(meta)),
    ([name]) => name,
  );
  if (fields.size === 0) return undefined;
  return Object.fromEntries(
    Array.from(fields, ([name, entries]) => {
      const values = entries.map(([, value]) => value);
      const varies = new Set(values.map((value) => JSON.stringify(value))).size > 1;
      return [name, varies ? values : values[0]];
    }),
  );
}
