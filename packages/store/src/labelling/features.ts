import { sql } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import type { Database } from '../database.ts';

export interface EncodedFeatures {
  readonly dialogId: number;
  readonly encoded: Uint8Array;
}

export async function readFeatures(
  db: Database,
  featureSet: string,
  dialogIds: readonly number[],
): Promise<EncodedFeatures[]> {
  return db
    .selectFrom('features')
    .select(['dialogId', 'encoded'])
    .where('featureSet', '=', featureSet)
    .where(sql<boolean>`dialog_id = any(${arrayOf('integer', dialogIds)})`)
    .execute();
}

/** Whoever else stores the same rows has computed the same values, so a clash is harmless. */
export async function insertFeatures(
  db: Database,
  { key, columns }: { key: string; columns: readonly string[] },
  rows: readonly EncodedFeatures[],
): Promise<void> {
  await db
    .insertInto('featureSets')
    .values({ key, columns: [...columns] })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await insertRows(
    db,
    'features',
    { dialogId: 'integer', featureSet: 'text', encoded: 'bytea' },
    rows.map((row) => ({ ...row, featureSet: key })),
    sql`on conflict do nothing`,
  );
}

export async function withoutFeatures(
  db: Database,
  featureSet: string,
  dialogIds: readonly number[],
): Promise<number[]> {
  const { rows } = await sql<{ ids: number[] | null }>`
    select json_agg(id order by id) as ids from unnest(${arrayOf('integer', dialogIds)}) as id
    where not exists (select from features where dialog_id = id and feature_set = ${featureSet})`.execute(
    db,
  );
  return rows[0]?.ids ?? [];
}
