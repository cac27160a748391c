// Rated corpora often have a record for each rater, with the whole dialog in each.

import { hash } from 'node:crypto';
import { advice, option } from '@dialometer/core/advice';
import type { Mapping } from '../input/columns.ts';
import type { Found, ReadContext } from '../input/read-files.ts';
import { joinedMeta } from './meta.ts';
import type { Draft } from './piece.ts';

/** Where ratings are mapped, joins the records of one dialog. People rated these, so they are few. */
export class RatedRows {
  readonly #isRated: boolean;
  readonly #rows = new Map<string, { first: Found<Draft>; metas: Draft['meta'][] }>();
  #previous: Draft | undefined;

  constructor(mapping: Mapping = {}) {
    this.#isRated = Object.keys(mapping).some((role) => role.startsWith('rating.'));
  }

  /** Whether the dialog has to wait for its other records. */
  holds(found: Found<Draft>, note: ReadContext['note']): boolean {
    const { id, system, user, turns, meta, ratings = [] } = found.item;
    if (!this.#isRated) {
      if (id === undefined && this.#previous && hasEqualTurns(this.#previous, found.item)) {
        const map = option('map', { 'rating.QUESTION': 'FIELD' });
        note(
          advice`Dialogs have the same turns as the one before; if each is one rater's, ${map} joins them`,
        );
      }
      this.#previous = found.item;
      return false;
    }
    const key = hash('sha1', JSON.stringify([id, system, user, turns]));
    const rows = this.#rows.get(key);
    if (rows) {
      rows.first.item.ratings = [...(rows.first.item.ratings ?? []), ...ratings];
      rows.metas.push(meta);
    } else this.#rows.set(key, { first: found, metas: [meta] });
    return true;
  }

  *dialogs(): Generator<Found<Draft>> {
    for (const { first, metas } of this.#rows.values())
      yield { ...first, item: { ...first.item, meta: joinedMeta(metas) } };
  }
}

function hasEqualTurns({ turns }: Draft, other: Draft): boolean {
  if (!Array.isArray(turns) || turns.length !== other.turns?.length) return false;
  return turns.every((turn, at) => turn?.text === other.turns[at]?.text);
}
