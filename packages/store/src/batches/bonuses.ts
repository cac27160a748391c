import { type Selectable, sql } from 'kysely';
import { arrayOf, insertRows, unnested } from '../bulk.ts';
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

const COLUMNS = {
  key: 'text',
  batchId: 'integer',
  submissionId: 'text',
  rater: 'text',
  reason: 'text',
  cents: 'integer',
  costCents: 'integer',
  state: 'text',
} as const;

/** A rater has one bonus for each reason. Only one that was refused is planned afresh. */
export function planBonuses(db: Database, bonuses: readonly NewBonus[]): Promise<void> {
  return insertRows(
    db,
    'bonuses',
    COLUMNS,
    bonuses.map((bonus) => ({ ...bonus, state: 'planned' })),
    sql`on conflict (batch_id, rater, reason) do update set
      state = 'planned', cents = excluded.cents, cost_cents = excluded.cost_cents, ordinal = null
      where bonuses.state = 'refused'`,
  );
}

/** Enters payments that only the platform's books have. */
export function recordFoundBonuses(
  db: Database,
  bonuses: readonly (NewBonus & { ordinal: number })[],
): Promise<void> {
  return insertRows(
    db,
    'bonuses',
    { ...COLUMNS, ordinal: 'integer' },
    bonuses.map((bonus) => ({ ...bonus, state: 'paid' })),
    sql`on conflict do nothing`,
  );
}

/** Gives found payments their reason. They take the place of any intent to pay the same. */
export async function explainBonuses(
  db: Database,
  keys: readonly string[],
  reason: string,
): Promise<void> {
  await sql`
    delete from bonuses where reason = ${reason} and state in ('planned', 'refused')
      and (batch_id, rater) in (select batch_id, rater from bonuses where ${hasKeyIn(keys)})
  `.execute(db);
  await sql`
    update bonuses set reason = ${reason} where ${hasKeyIn(keys)} and reason is null
  `.execute(db);
}

/**
 * Takes the sole right to send all of these once more. It fails if another command has acted on one
 * since it was read, or while another bonus of its amount is in doubt, since the two could not be
 * told apart.
 */
export function claimBonuses(
  db: Database,
  batchId: number,
  bonuses: readonly StoredBonus[],
  sentAt: Date,
): Promise<boolean> {
  const alike = sql`from bonuses other where other.key <> b.key
    and (other.batch_id, other.rater, other.cents) = (b.batch_id, b.rater, b.cents)`;
  return atomically(db, async (db) => {
    await lockBatch(db, batchId);
    const { rows: free } = await sql`
      select key from bonuses b
      join ${unnested(bonuses, { key: 'text', attempts: 'integer', state: 'text' })} using (key, attempts, state)
      where not exists (select ${alike} and other.state = 'sent')`.execute(db);
    if (free.length < bonuses.length) return false;
    await sql`
      update bonuses b set state = 'sent', attempts = attempts + 1, sent_at = ${sentAt},
        ordinal = coalesce(ordinal, 1 + (select coalesce(max(other.ordinal), 0) ${alike}
          and other.state = 'paid' and other.submission_id = b.submission_id))
      where ${hasKeyIn(bonuses.map(({ key }) => key))}`.execute(db);
    return true;
  });
}

export async function markPaid(db: Database, bonuses: readonly StoredBonus[]): Promise<void> {
  await sql`
    update bonuses set state = 'paid' where ${hasKeyIn(bonuses.map(({ key }) => key))}
  `.execute(db);
}

/** Frees their share of the budget, unless another command has had a go at them meanwhile. */
export async function markRefused(
  db: Database,
  bonuses: readonly Pick<StoredBonus, 'key' | 'attempts'>[],
): Promise<void> {
  await sql`
    update bonuses b set state = 'refused'
    from ${unnested(bonuses, { key: 'text', attempts: 'integer' })}
    where (b.key, b.attempts) = (sent.key, sent.attempts) and state <> 'paid'`.execute(db);
}

function hasKeyIn(keys: readonly string[]) {
  return sql`key = any(${arrayOf('text', keys)})`;
}
