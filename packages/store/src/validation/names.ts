import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';

/** The ids that the user knows, by row id. */
export async function externalIds(
  db: Database,
  table: 'dialogs' | 'raters',
  rowIds: readonly number[],
): Promise<Map<number, string>> {
  const rows = await db
    .selectFrom(table)
    .select(['id', 'externalId'])
    .where(sql<boolean>`id = any(${arrayOf('integer', rowIds)})`)
    .execute();
  return new Map(rows.map(({ id, externalId }) => [id, externalId]));
}
