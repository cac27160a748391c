// Request logs repeat the conversation so far in every record.

import { hash } from 'node:crypto';
import { groupBy } from '@dialometer/core/collections';
import type { Turn } from '@dialometer/core/dialog';
import type { Found } from '../input/read-files.ts';
import type { Draft } from './piece.ts';
import { Spool } from './spool.ts';

/** Characters for each spool. With few shelves, there is little to gain from large writes. */
const IN_MEMORY = 500_000;
/** States are spread over this many shelves, and compared one shelf at a time. */
const SHELVES = 64;

function keyOf({ speaker, text }: Turn): string {
  return `${speaker}:${text.trim()}`;
}

/** Collects dialogs so far, in any order, and keeps those that no other continues. */
export class Histories {
  readonly #drafts = new Spool<Found<Draft>>(IN_MEMORY);
  /** A state is a digest of a record up to one of its turns. */
  readonly #earlierStates = new Spool<string>(IN_MEMORY);
  readonly #lastStates = new Spool<[state: string, record: number]>(IN_MEMORY);
  #count = 0;

  add(found: Found<Draft>): void {
    const { id, system, user, turns } = found.item;
    let state = JSON.stringify([id, system, user]);
    for (const [index, turn] of turns.entries()) {
      state = hash('sha1', state + keyOf(turn));
      const shelf = Number.parseInt(state.slice(0, 2), 16) % SHELVES;
      if (index < turns.length - 1) this.#earlierStates.add(state, shelf);
      else this.#lastStates.add([state, this.#count], shelf);
    }
    this.#drafts.add(found);
    this.#count++;
  }

  *longest(note: (note: string) => void): Generator<Found<Draft>> {
    const continued = this.#continued();
    let record = 0;
    for (const found of this.#drafts.items()) {
      if (continued[record++]) note('Records that a longer one continues were merged into it');
      else yield found;
    }
  }

  close(): void {
    for (const spool of [this.#drafts, this.#earlierStates, this.#lastStates]) spool.close();
  }

  /** For each record, whether its last state is an earlier state of another. */
  #continued(): Uint8Array {
    const continued = new Uint8Array(this.#count);
    for (let shelf = 0; shelf < SHELVES; shelf++) {
      const endings = groupBy(this.#lastStates.items(shelf), ([state]) => state);
      for (const state of this.#earlierStates.items(shelf)) {
        for (const [, record] of endings.get(state) ?? []) continued[record] = 1;
        endings.delete(state);
      }
    }
    return continued;
  }
}

/**
 * The turns of a request that are new to its session. A client may send all of the history, a
 * window of it, or none, and may leave out tool calls or send its instructions anew.
 */
export function newTurns(soFar: readonly Turn[], request: readonly Turn[]): Turn[] {
  // The request's last user turn is its reason, so it is new even if it was said before.
  const history = request.slice(0, Math.max(0, request.findLastIndex(isUsers)));
  return request
    .slice(lengthOfCopy(soFar, history))
    .filter(({ speaker }) => speaker !== 'instruction' || soFar.length === 0);
}

function lengthOfCopy(soFar: readonly Turn[], history: readonly Turn[]): number {
  const positionOf = (known: Turn | undefined) =>
    known ? history.findLastIndex((turn) => keyOf(turn) === keyOf(known)) : -1;
  const last = positionOf(soFar.findLast(({ speaker }) => !/instruction|tool/.test(speaker)));
  if (last >= 0) return last + 1;
  // The history may word a reply otherwise than the log did, but not what the user said.
  const asked = positionOf(soFar.findLast(isUsers));
  if (asked < 0) return 0;
  const next = history.findIndex((turn, index) => index > asked && isUsers(turn));
  return next < 0 ? history.length : next;
}

function isUsers({ speaker }: Turn): boolean {
  return speaker === 'user';
}
