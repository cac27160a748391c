import { chunks } from '@dialometer/core/collections';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../database.ts';
import { dialogRowIds } from '../dialogs.ts';
import type { Period } from '../period.ts';

/** A page of a corpus. Dialogs of other corpora and periods may lie between its row ids. */
export interface DialogRange {
  readonly corpusId: number;
  readonly rowIds: readonly number[];
  readonly period?: Period | undefined;
}

export async function dialogRanges(
  db: Database,
  corpusId: number,
  size: number,
  period?: Period,
): Promise<DialogRange[]> {
  return Array.from(chunks(await dialogRowIds(db, corpusId, period), size), (rowIds) => ({
    corpusId,
    rowIds,
    period,
  }));
}

/** PostgreSQL does not carry a range across a join, so each side of one needs this. */
export function inRange(column: string, { rowIds }: DialogRange): RawBuilder<boolean> {
  return sql`${sql.ref(column)} between ${rowIds[0]} and ${rowIds.at(-1)}`;
}
