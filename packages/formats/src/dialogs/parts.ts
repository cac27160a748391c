// Groups rows, exchanges and traces into dialogs, wherever in the input they stand.

import { basename } from 'node:path';
import { advice, option } from '@dialometer/core/advice';
import { groupBy } from '@dialometer/core/collections';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { ImportLog } from '../input/import-log.ts';
import { LIMITS } from '../input/limits.ts';
import type { Found } from '../input/read-files.ts';
import {
  AMBIGUOUS_DATE,
  isAmbiguousDate,
  isDate,
  isoDate,
  toMilliseconds,
} from '../input/times.ts';
import { userFields } from './about.ts';
import { joinedMeta } from './meta.ts';
import { newTurns } from './new-turns.ts';
import { earliest, inOrder, type Timed } from './part-order.ts';
import type { Draft, Part } from './piece.ts';
import { byDialog, bySession, withoutCopies } from './reused-ids.ts';
import type { Speakers } from './speakers.ts';
import { Groups } from './spool.ts';

export class Parts {
  readonly #groups = new Groups<Part>('dialog');
  /** Every part so far, while no two have the same id and each may be a message with its own. */
  #bareMessages: Found<Part>[] | undefined = [];
  #idsMayNumberRows = true;
  #hasIds = false;
  #firstFile = '';
  /** Month first and day first, less the one that some date has ruled out. */
  readonly #dateReadings = new Set([0, 1]);

  add(found: Found<Part>): void {
    const { item, place } = found;
    this.#firstFile ||= place.file;
    const size = this.#groups.add(JSON.stringify(item.draft.id ?? [place.file]), found);
    if (!item.idIsGuess || (size > 1 && item.draft.id !== undefined))
      this.#idsMayNumberRows = false;
    this.#hasIds ||= item.draft.id !== undefined;
    const isBare = item.isBareMessage && this.#idsMayNumberRows;
    this.#bareMessages?.push(found);
    if (!isBare || (this.#bareMessages?.length ?? 0) > LIMITS.turns) this.#bareMessages = undefined;
    if (item.time?.some(isDate)) this.#dateReadings.delete(item.time.findIndex(Number.isNaN));
  }

  /** The parts with each id or, where the ids turn out to be those of messages, of each file. */
  #byId(): Iterable<Found<Part>[]> {
    if (!this.#idsMayNumberRows || !this.#hasIds || this.#groups.size === 1) return this.#groups;
    if (!this.#bareMessages) {
      throw invalid(
        'no two rows have the same "id", so it seems to name turns and not dialogs',
        advice`Name the column of the dialogs' ids with ${option('map', { dialog_id: 'COLUMN' })}.`,
        { file: this.#firstFile },
      );
    }
    for (const { item } of this.#bareMessages) item.draft.id = undefined;
    return groupBy(this.#bareMessages, ({ place }) => place.file).values();
  }

  /** In the order of their first parts. */
  *dialogs(speakers: Speakers, log: ImportLog): Generator<Found<Draft>> {
    const [only, rival] = this.#dateReadings;
    for (const group of this.#byId()) {
      for (const [index, found] of byDialog(group).entries()) {
        const [{ item: first, place }] = found;
        const hasDates = first.time?.some(isDate) && rival === undefined;
        const sessions = bySession(inOrder(withoutCopies(found, log), hasDates ? only : undefined));
        for (const [later, timed] of sessions.entries()) {
          const item = log.attempt(place, () =>
            joinedDraft(timed, hasDates === true, speakers, log),
          );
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

/** With their times counted from the dialog's start. */
function joinedTurns(timed: readonly Timed[], speakers: Speakers, { note }: ImportLog): Turn[] {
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
  const speakerOf = speakers.ofRows(named, note);
  for (const { turn, name } of named) turn.speaker = speakerOf(name);
  nameResults(turns);
  if (turns.length === 1) note('Dialogs have a single turn; if all do, check the column of ids');
  return turns;
}

function joinedDraft(
  timed: readonly Timed[],
  readingIsKnown: boolean,
  speakers: Speakers,
  log: ImportLog,
): Draft {
  const { note } = log;
  const turns = joinedTurns(timed, speakers, log);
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
  const isAmbiguous = !readingIsKnown && timed.every(({ part }) => isAmbiguousDate(part.time));
  if (isAmbiguous) note(AMBIGUOUS_DATE);
  const aliases = drafts.flatMap(({ aliases = [] }) => aliases);
  return {
    id,
    system,
    ...userFields(drafts.flatMap(({ user, otherUsers = [] }) => [...otherUsers, user])),
    startedAt: first('startedAt') ?? (isAmbiguous ? undefined : isoDate(earliest(timed))),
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
