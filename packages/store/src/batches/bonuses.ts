import { type Selectable, sql } from 'kysely';
import { insertRows } from '../bulk.ts';
import { atomically, type Database, type Tables } from '../database.ts';
import { lockBatch } from './batches.ts';

export type StoredBonus = Selectable<Tables['bonuses']>;
type NewBonus = Omit<StoredBonus, 'state' | 'attempts' | 'sentAt' | 'ordinal'>;

export function bonusesOf(db: Database, batchId: number): Promise<StoredBonus[]> {
  return db
    .selectFrom('bonuses')
    .selectAll()
    .where('batchId', '=', batchId)
    .orderBy('rater')
    .execute();
}

/** A rater has one bonus for each reason. Only one that was refused is planned afresh. */
export function planBonuses(db: Database, bonuses: readonly NewBonus[]): Promise<void> {
  return insertRows(
    db,
    'bonuses',
    {
      key: 'text',
      batchId: 'integer',
      submissionId: 'text',
      rater: 'text',
      reason: 'text',
      cents: 'integer',
      costCents: 'integer',
      state: 'text',
    },
    bonuses.map((bonus) => ({ ...bonus, state: 'planned' })),
    sql`on conflict (batch_id, rater, reason) do update set
      state = 'planned', cents = excluded.cents, cost_cents = excluded.cost_cents, ordinal = null
      where bonuses.state = 'refused'`,
  );
}

/**
 * Takes the sole right to send the bonus once more. `showing` is how many payments of its amount
 * the platform shows now. It fails if another command has acted since `bonus` was read, or while
 * another bonus of this amount is in doubt, since the two could not be told apart.
 */
export function claimBonus(db: Database, bonus: StoredBonus, showing: number): Promise<boolean> {
  const { key, batchId, rater, cents, attempts, state } = bonus;
  return atomically(db, async (db) => {
    await lockBatch(db, batchId);
    const { rows } = await sql`
      with alike as (
        select state, ordinal, submission_id from bonuses
        where batch_id = ${batchId} and rater = ${rater} and cents = ${cents}
          and key <> ${key})
      update bonuses b set state = 'sent', attempts = attempts + 1, sent_at = now(),
        -- A paid one may not show yet.
        ordinal = coalesce(ordinal, 1 + greatest(${showing}::integer, (
          select max(ordinal) from alike where state = 'paid' and submission_id = b.submission_id)))
      where key = ${key} and attempts = ${attempts} and state = ${state}
        and not exists (select from alike where state = 'sent')
      returning key`.execute(db);
    return rows.length > 0;
  });
}

export async function markPaid(db: Database, { key }: StoredBonus): Promise<void> {
  await db.updateTable('bonuses').set({ state: 'paid' }).where('key', '=', key).execute();
}

/** Frees its share of the budget, unless another command has had a go at it meanwhile. */
export async function markRefused(db: Database, key: string, attempts: number): Promise<void> {
  await db
    .updateTable('bonuses')
    .set({ state: 'refused' })
    .where('key', '=', key)
    .where('attempts', '=', attempts)
    .where('state', '<>', 'paid')
    .execute();
}
