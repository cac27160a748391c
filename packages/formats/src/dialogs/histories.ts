// Request logs repeat the conversation so far in every record.

import { hash } from 'node:crypto';
import type { Turn } from '@dialometer/core/dialog';
import type { Found } from '../input/read-files.ts';
import type { Draft } from './piece.ts';
import { Spool } from './spool.ts';

/** Characters. With one shelf, there is nothing to gain from large writes. */
const IN_MEMORY = 500_000;

function keyOf({ speaker, text }: Turn): string {
  return `${speaker}:${text.trim()}`;
}

/** Collects dialogs so far, in any order, and keeps those that no other continues. */
export class Histories {
  readonly #drafts = new Spool<Found<Draft> & { state: string }>(IN_MEMORY);
  readonly #earlierStates = new Spool<string[]>(IN_MEMORY);
  /** The last state of each record, and whether another record goes on from it. */
  readonly #continued = new Map<string, boolean>();

  add(found: Found<Draft>): void {
    const { id, system, user, turns } = found.item;
    const earlier: string[] = [];
    let state = JSON.stringify([id, system, user]);
    for (const turn of turns) {
      earlier.push(state);
      state = hash('sha1', state + keyOf(turn), 'base64');
    }
    this.#drafts.add({ ...found, state });
    this.#earlierStates.add(earlier);
    this.#continued.set(state, false);
  }

  *longest(note: (note: string) => void): Generator<Found<Draft>> {
    for (const states of this.#earlierStates.items()) {
      for (const state of states) if (this.#continued.has(state)) this.#continued.set(state, true);
    }
    for (const found of this.#drafts.items()) {
      if (this.#continued.get(found.state))
        note('Records that a longer one continues were merged into it');
      else yield found;
    }
  }

  close(): void {
    this.#drafts.close();
    this.#earlierStates.close();
  }
}

/**
 * The turns of a request that are new to its session. A client may send all of the history, a
 * window of it, or none, and may leave out tool calls or send its instructions anew.
 */
export function newTurns(soFar: readonly Turn[], request: readonly Turn[]): Turn[] {
  const isSpoken = ({ speaker }: Turn) => speaker !== 'instruction' && speaker !== 'tool';
  const spoken = request.filter(isSpoken);
  // The request's last user turn is its reason, so it is new even if it was said before.
  const history = spoken.slice(
    0,
    Math.max(
      0,
      spoken.findLastIndex(({ speaker }) => speaker === 'user'),
    ),
  );
  const before = soFar.findLast(isSpoken);
  const repeated = before && history.findLast((turn) => keyOf(turn) === keyOf(before));
  return request
    .slice(repeated ? request.indexOf(repeated) + 1 : 0)
    .filter(({ speaker }) => speaker !== 'instruction' || soFar.length === 0);
}
