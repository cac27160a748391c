import { groupBy } from '@dialometer/core/collections';
import type { LabelledExample } from '../learner.ts';
import { type SparseRows, sparseRows } from './regression/sparse-rows.ts';

/** A column for each different key, with a 1 in the rows that have it. */
export interface Indicators {
  readonly rows: SparseRows;
  readonly columns: ReadonlyMap<string, number>;
}

export function indicators(keys: readonly (string | undefined)[]): Indicators {
  const different = new Set(keys.filter((key) => key !== undefined));
  const columns = new Map(Array.from(different, (key, column) => [key, column]));
  const rows = sparseRows(keys, columns.size, (key, add) => {
    if (key !== undefined) add(columns.get(key)!, 1);
  });
  return { rows, columns };
}

/**
 * The rater of each label, whose own level is fitted and then left out of predictions. People who
 * rate only their own dialogs do not count: their level belongs to them as users, and does predict.
 */
export function outsideRaters(labelled: readonly LabelledExample[]): (string | undefined)[] {
  const outside = new Set<string | undefined>();
  for (const [rater, rated] of groupBy(labelled, (example) => example.rater)) {
    if (rated.some(({ user }) => user === undefined || user !== rated[0]!.user)) outside.add(rater);
  }
  return labelled.map(({ rater }) => (outside.has(rater) ? rater : undefined));
}
