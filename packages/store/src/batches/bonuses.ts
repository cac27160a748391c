import { type Selectable, sql } from 'kysely';
import { insertRows } from '../bulk.ts';
import type { Database, Tables } from '../database.ts';

export type StoredBonus = Selectable<Tables['bonuses']>;
export type NewBonus = Omit<StoredBonus, 'state' | 'attempts' | 'sentAt' | 'ordinal'>;

export function bonusesOf(db: Database, batchId: number): Promise<StoredBonus[]> {
  return db
    .selectFrom('bonuses')
    .selectAll()
    .where('batchId', '=', batchId)
    .orderBy('participant')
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
      participant: 'text',
      reason: 'text',
      cents: 'integer',
      costCents: 'integer',
      state: 'text',
    },
    bonuses.map((bonus) => ({ ...bonus, state: 'planned' })),
    sql`on conflict (batch_id, participant, reason) do update set
      state = 'planned', cents = excluded.cents, cost_cents = excluded.cost_cents, ordinal = null
      where bonuses.state = 'refused'`,
  );
}

/**
 * Takes the sole right to send the bonus once more, which fails if another command has since
 * `bonus` was read. `showing` is how many payments of its amount the platform shows now.
 */
export async function claimBonus(
  db: Database,
  { key, attempts, state }: StoredBonus,
  showing: number,
): Promise<boolean> {
  const { rows } = await sql`
    update bonuses b set state = 'sent', attempts = attempts + 1, sent_at = now(),
      -- An earlier bonus of the same amount may be on its way, and must not pass for this one.
      ordinal = coalesce(ordinal, 1 + greatest(${showing}::integer, (
        select max(ordinal) from bonuses other
        where (other.batch_id, other.participant, other.submission_id, other.cents)
          = (b.batch_id, b.participant, b.submission_id, b.cents)
          and other.state in ('sent', 'paid'))))
    where key = ${key} and attempts = ${attempts} and state = ${state}
    returning key`.execute(db);
  return rows.length > 0;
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
