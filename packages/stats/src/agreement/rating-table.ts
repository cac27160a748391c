import type { Answer, ScaledQuestion } from '@dialometer/core/questionnaire';
import { scaleOf } from '@dialometer/core/scale';

export type Id = number | string;

/** One answer to one question. A row without a rater comes from a rater of its own. */
export interface RatingRow<Dialog extends Id = Id, Rater extends Id = Id> {
  readonly dialog: Dialog;
  readonly rater?: Rater | null | undefined;
  readonly value: Answer;
}

/**
 * One question's ratings as dense indices, grouped by dialog: those of dialog `d` lie from
 * `start[d]` up to `start[d + 1]` in `rater` and `level`.
 */
export interface RatingTable<Dialog extends Id = Id, Rater extends Id = Id> {
  readonly question: ScaledQuestion;
  readonly dialogs: readonly Dialog[];
  readonly raters: readonly Rater[];
  /** The options, or on an interval question the values that occur. Numbers rise. */
  readonly levels: readonly Answer[];
  readonly start: Int32Array;
  /** An index into `raters`. All unknown raters share the index after the last. */
  readonly rater: Int32Array;
  readonly level: Int32Array;
  /** Where each rating stood in the rows that the table was made from. */
  readonly row: Int32Array;
}

/** Every value must be a valid answer to the question. */
export function ratingTable<Dialog extends Id, Rater extends Id>(
  question: ScaledQuestion,
  rows: readonly RatingRow<Dialog, Rater>[],
): RatingTable<Dialog, Rater> {
  const levels = levelsOf(question, rows);
  const levelOf = new Map(levels.map((value, index) => [value, index]));
  const dialogs = new Numbering<Dialog>();
  const raters = new Numbering<Rater>();
  const dialogOf = new Int32Array(rows.length);
  for (let row = 0; row < rows.length; row++) dialogOf[row] = dialogs.of(rows[row]!.dialog);

  const start = new Int32Array(dialogs.ids.length + 1);
  for (let row = 0; row < rows.length; row++) start[dialogOf[row]! + 1]!++;
  for (let dialog = 1; dialog < start.length; dialog++) start[dialog]! += start[dialog - 1]!;

  const next = start.slice();
  const rater = new Int32Array(rows.length);
  const level = new Int32Array(rows.length);
  const rowAt = new Int32Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    const { rater: id, value } = rows[row]!;
    const index = levelOf.get(value);
    if (index === undefined) throw new RangeError(`${value} is not an answer to ${question.id}`);
    const at = next[dialogOf[row]!]!++;
    rater[at] = id === null || id === undefined ? -1 : raters.of(id);
    level[at] = index;
    rowAt[at] = row;
  }
  for (let at = 0; at < rater.length; at++) if (rater[at]! < 0) rater[at] = raters.ids.length;
  return {
    question,
    dialogs: dialogs.ids,
    raters: raters.ids,
    levels,
    start,
    rater,
    level,
    row: rowAt,
  };
}

function levelsOf(question: ScaledQuestion, rows: readonly RatingRow[]): readonly Answer[] {
  if (question.type !== 'interval') {
    return scaleOf(question)?.levels ?? question.options.map(({ value }) => value);
  }
  return [...new Set(rows.map(({ value }) => Number(value)))].sort((a, b) => a - b);
}

/** Numbers ids from 0, in the order of their first appearance. */
class Numbering<Key extends Id> {
  readonly ids: Key[] = [];
  readonly #numbers = new Map<Key, number>();

  of(id: Key): number {
    let number = this.#numbers.get(id);
    if (number === undefined) {
      number = this.ids.push(id) - 1;
      this.#numbers.set(id, number);
    }
    return number;
  }
}

export function ratingsOf({ start }: RatingTable, dialog: number): number {
  return start[dialog + 1]! - start[dialog]!;
}

/** How many ratings each rater gave, with all unknown raters in the last place. */
export function ratingsByRater({ rater, raters }: RatingTable): Int32Array {
  const counts = new Int32Array(raters.length + 1);
  for (let at = 0; at < rater.length; at++) counts[rater[at]!]!++;
  return counts;
}

/** The levels as numbers. Only for questions whose answers are numbers. */
export function valuesOf({ levels }: RatingTable): Float64Array {
  return Float64Array.from(levels, Number);
}

/** The share of each level, where each rating of a dialog counts `weightOf(its ratings)`. */
export function levelShares(
  table: RatingTable,
  weightOf: (ratings: number) => number = () => 1,
): Float64Array {
  const { start, level } = table;
  const shares = new Float64Array(table.levels.length);
  let total = 0;
  for (let dialog = 0; dialog < table.dialogs.length; dialog++) {
    const ratings = ratingsOf(table, dialog);
    const weight = ratings && weightOf(ratings);
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) shares[level[at]!]! += weight;
    total += weight * ratings;
  }
  return total > 0 ? shares.map((share) => share / total) : shares;
}

/** The table with only some of its ratings. Indices keep their meaning, so a dialog may be empty. */
export function keepRatings<Table extends RatingTable>(
  table: Table,
  keep: (at: number) => boolean,
): Table {
  const start = new Int32Array(table.start.length);
  const kept: number[] = [];
  for (let dialog = 0; dialog < table.dialogs.length; dialog++) {
    for (let at = table.start[dialog]!; at < table.start[dialog + 1]!; at++) {
      if (keep(at)) kept.push(at);
    }
    start[dialog + 1] = kept.length;
  }
  const pick = (column: Int32Array) => new Int32Array(kept).map((at) => column[at]!);
  return {
    ...table,
    start,
    rater: pick(table.rater),
    level: pick(table.level),
    row: pick(table.row),
  };
}
