// The Responses API keeps the history itself: a request names only the response that it follows.

import { append } from '@dialometer/core/collections';
import type { Found } from '../input/read-files.ts';
import type { ChainedResponse, Part, Piece } from './piece.ts';
import { Spool } from './spool.ts';

/** Collects responses in any order. Each way from a first response to a last is a dialog. */
export class ResponseChains {
  readonly #spool = new Spool<Found<ChainedResponse>>();
  readonly #previous = new Map<string, string | undefined>();

  add(found: Found<ChainedResponse>): void {
    const { responseId, follows } = found.item;
    if (!this.#previous.has(responseId)) this.#spool.add(found);
    this.#previous.set(responseId, follows);
  }

  *pieces(): Generator<Found<Piece>> {
    const places = this.#places();
    for (const { item, place } of this.#spool.items()) {
      const { draft, responseId: recordId } = item;
      // One that stands alone may be from a client that sends its history each time.
      if (!places.has(recordId)) yield { item: { kind: 'history', draft }, place };
      for (const { id, number } of places.get(recordId) ?? []) {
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

  /** A dialog has the id of its first response that no earlier dialog shares. */
  #places(): Map<string, { id: string; number: number }[]> {
    const followed = new Set(this.#previous.values());
    const places = new Map<string, { id: string; number: number }[]>();
    for (const [last, follows] of this.#previous) {
      if (followed.has(last) || follows === undefined) continue;
      const way = new Set([last]);
      for (let id: string | undefined = follows; id && !way.has(id); id = this.#previous.get(id))
        way.add(id);
      const chain = [...way].reverse();
      const id = chain.find((response) => !places.has(response)) as string;
      for (const [number, response] of chain.entries()) append(places, response, { id, number });
    }
    return places;
  }
}
