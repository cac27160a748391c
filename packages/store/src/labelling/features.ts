import { sql } from 'kysely';
import { arrayOf, idsFrom, unnested } from '../bulk.ts';
import type { Database } from '../database.ts';

/** All that a learner knows of a dialog, but for imported scores. */
export interface DialogFeatures {
  readonly id: number;
  readonly system: string;
  readonly user: string | null;
  readonly task: string | null;
  /** Null until they have been computed. */
  readonly encoded: Uint8Array | null;
}

/**
 * Those of the row's `id`. With the limit, this is one index lookup for each row, whatever the
 * planner believes of a table that is being filled.
 */
function encodedFeatures(featureSet: string) {
  return sql`(
    select encoded from features where dialog_id = id and feature_set = ${featureSet} limit 1)`;
}

export async function readFeatures(
  db: Database,
  featureSet: string,
  dialogIds: readonly number[],
): Promise<DialogFeatures[]> {
  const { rows } = await sql<DialogFeatures>`
    select id, system, user_id as user, task,
      ${encodedFeatures(featureSet)}
    from dialogs where id = any(${arrayOf('integer', dialogIds)})`.execute(db.withoutPlugins());
  return rows;
}

export async function recordFeatureSet(db: Database, key: string, columns: readonly string[]) {
  await db
    .insertInto('featureSets')
    .values({ key, columns: [...columns] })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/**
 * Whoever else stores the same rows has computed the same values, so a clash is harmless. The lock
 * makes an erasure wait, so that it finds these rows too.
 */
export async function insertFeatures(
  db: Database,
  key: string,
  rows: readonly { dialogId: number; encoded: Uint8Array }[],
): Promise<void> {
  await sql`
    insert into features (dialog_id, feature_set, encoded)
    select id, ${key}, encoded
    from ${unnested(rows, { dialogId: 'integer', encoded: 'bytea' })},
      lateral (select id from transcripts where id = dialog_id for key share) as kept
    on conflict do nothing`.execute(db);
}

export function withoutFeatures(
  db: Database,
  featureSet: string,
  dialogIds: readonly number[],
): Promise<number[]> {
  const lacking = sql`
    select id from unnest(${arrayOf('integer', dialogIds)}) as id
    where ${encodedFeatures(featureSet)} is null`;
  return idsFrom(db, lacking);
}
