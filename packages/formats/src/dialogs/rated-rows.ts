// Rated corpora often have a record for each rater, with the whole dialog in each.

import { hash } from 'node:crypto';
import { advice, option } from '@dialometer/core/advice';
import { append, type Group } from '@dialometer/core/collections';
import type { Mapping } from '../input/columns.ts';
import type { Found, ReadContext } from '../input/read-files.ts';
import { joinedMeta } from './meta.ts';
import type { Draft } from './piece.ts';

/** Where ratings are mapped, joins the records of one dialog. People rated these, so they are few. */
export class RatedRows {
  readonly #isRated: boolean;
  readonly #namesRaters: boolean;
  readonly #rows = new Map<string, Group<Found<Draft>>>();
  #previous: Draft | undefined;

  constructor(mapping: Mapping = {}) {
    this.#isRated = Object.keys(mapping).some((role) => role.startsWith('rating.'));
    this.#namesRaters = 'rater_id' in mapping;
  }

  /** Whether the dialog has to wait for its other records. */
  holds(found: Found<Draft>, note: ReadContext['note']): boolean {
    const { id, system, user, turns } = found.item;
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
    append(this.#rows, hash('sha1', JSON.stringify([id, system, user, turns])), found);
    return true;
  }

  /**
   * Equal records without an id are one dialog's raters only if raters are named, or if half of the
   * dialogs come several times. Otherwise they are separate dialogs that failed in the same words.
   */
  *dialogs(): Generator<Found<Draft>> {
    const groups = [...this.#rows.values()];
    const isByRater =
      this.#namesRaters || groups.filter(({ length }) => length > 1).length >= groups.length / 2;
    for (const rows of groups) {
      const [first] = rows;
      if (first.item.id === undefined && !isByRater) yield* rows;
      else {
        const ratings = rows.flatMap(({ item }) => item.ratings ?? []);
        const meta = joinedMeta(rows.map(({ item }) => item.meta));
        yield { ...first, item: { ...first.item, ratings, meta } };
      }
    }
  }
}

function hasEqualTurns({ turns }: Draft, other: Draft): boolean {
  if (!Array.isArray(turns) || turns.length !== other.turns?.length) return false;
  return turns.every((turn, at) => turn?.text === other.turns[at]?.text);
}
