// The Responses API keeps the history itself: a request names only the response that it follows.

import { append } from '@dialometer/core/collections';
import type { Found } from '../input/read-files.ts';
import type { ChainedResponse, Part, Piece } from './piece.ts';
import { Spool } from './spool.ts';

/** The id of a dialog, and a response's number in it. A response before a branch has several. */
interface Position {
  readonly id: string;
  readonly number: number;
}

/** Collects responses in any order. Each chain from a first response to a last is a dialog. */
export class ResponseChains {
  readonly #spool = new Spool<Found<ChainedResponse>>();
  readonly #previous = new Map<string, string | undefined>();

  add(found: Found<ChainedResponse>): void {
    const { responseId, follows } = found.item;
    if (!this.#previous.has(responseId)) this.#spool.add(found);
    this.#previous.set(responseId, follows);
  }

  *pieces(): Generator<Found<Piece>> {
    const positions = this.#positions();
    for (const { item, place } of this.#spool.items()) {
      const { draft, responseId: recordId } = item;
      // One that stands alone may be from a client that sends its history each time.
      if (!positions.has(recordId)) yield { item: { kind: 'history', draft }, place };
      for (const { id, number } of positions.get(recordId) ?? []) {
        const part: Part = {
          kind: 'part',
          draft: { ...draft, id },
          number,
          recordId,
          repeatsHistory: true,
        };
        yield { item: part, place };
      }
    }
  }

  close(): void {
    this.#spool.close();
  }

  /** Where each response stands. A dialog has the id of its first response that no earlier one shares. */
  #positions(): Map<string, Position[]> {
    const followed = new Set(this.#previous.values());
    const positions = new Map<string, Position[]>();
    for (const [last, follows] of this.#previous) {
      if (followed.has(last) || follows === undefined) continue;
      const chain = this.#chainTo(last);
      const id = chain.find((response) => !positions.has(response)) ?? last;
      for (const [number, response] of chain.entries()) append(positions, response, { id, number });
    }
    return positions;
  }

  #chainTo(last: string): string[] {
    const chain = new Set<string>();
    for (let id: string | undefined = last; id && !chain.has(id); id = this.#previous.get(id))
      chain.add(id);
    return [...chain].reverse();
  }
}
