import { groupBy } from '@dialometer/core/collections';
import { PlatformError } from '@dialometer/crowd/platforms/calls';
import type { Submission } from '@dialometer/crowd/platforms/market';
import {
  bonusesOf,
  claimBonuses,
  markPaid,
  markRefused,
  recordFoundBonuses,
  type StoredBonus,
} from '@dialometer/store/batches/bonuses';
import type { CreatedListing } from '@dialometer/store/batches/listings';
import type { ConnectedBatch } from '../batches/platform-of.ts';
import { listPrice } from './pricing.ts';

export interface BonusOutcome {
  readonly outcome: 'planned' | 'paid' | 'skipped' | 'failed' | 'unknown';
  readonly note?: string;
}

/**
 * Brings our bonuses into line with the platform's books. Those in doubt that show are paid, and
 * those that only the platform has are entered. A payment is known by its submission, its amount
 * and its place among that submission's payments of that amount.
 */
export async function reconcileBonuses(
  { workspace: { db }, batch, platform, market }: ConnectedBatch,
  submissions: readonly Submission[],
): Promise<void> {
  const shown = submissions.flatMap(({ id: submissionId, rater, bonuses }) =>
    [...groupBy(bonuses, ({ cents }) => cents).values()].flatMap((alike) =>
      alike.map(({ cents, reason = null }, index) => ({
        submissionId,
        rater,
        cents,
        reason,
        ordinal: index + 1,
      })),
    ),
  );
  if (shown.length === 0) return;
  const idOf = (payment: Pick<StoredBonus, 'submissionId' | 'cents' | 'ordinal'>) =>
    `${batch.id} ${payment.submissionId} ${payment.cents} ${payment.ordinal}`;
  const stored = await bonusesOf(db, batch.id);
  const sent = new Map(
    stored
      .filter(({ state }) => state === 'sent' || state === 'paid')
      .map((bonus) => [idOf(bonus), bonus]),
  );
  const confirmed = shown.flatMap((payment) => sent.get(idOf(payment)) ?? []);
  const inDoubt = confirmed.filter(({ state }) => state === 'sent');
  await markPaid(db, inDoubt);

  // A rater has one bonus for each reason. If a stored one has it, the found payment is entered
  // without, and the two are joined when that bonus is run again.
  const taken = new Set(stored.map(({ rater, reason }) => `${rater} ${reason}`));
  const found = shown.filter((payment) => !sent.has(idOf(payment)));
  for (const [cents, payments] of groupBy(found, ({ cents }) => cents)) {
    const costCents = (await market.cost?.(cents)) ?? listPrice(platform, cents, 1);
    await recordFoundBonuses(
      db,
      payments.map((payment) => ({
        ...payment,
        key: idOf(payment),
        batchId: batch.id,
        costCents,
        reason: taken.has(`${payment.rater} ${payment.reason}`) ? null : payment.reason,
      })),
    );
  }
}

/** The bonuses are marked as sent before the one call that moves money, and as paid after it. */
export async function sendBonuses(
  { workspace: { db }, batch, market }: ConnectedBatch,
  listing: CreatedListing,
  bonuses: readonly StoredBonus[],
): Promise<BonusOutcome> {
  let claimed = false;
  try {
    const pay = await market.prepareBonuses(
      listing,
      bonuses.map(({ key, submissionId: id, rater, cents, reason }) => {
        return { key, submission: { id, rater }, cents, reason: `${reason}` };
      }),
    );
    const sentAt = new Date();
    claimed = await claimBonuses(db, batch.id, bonuses, sentAt);
    if (!claimed) return UNDER_WAY;
    await pay(sentAt);
    await markPaid(db, bonuses);
    return { outcome: 'paid' };
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    if (bonuses.some(({ state }) => state === 'sent') || (claimed && error.mayHaveHappened)) {
      return { outcome: 'unknown', note: error.message };
    }
    await markRefused(
      db,
      bonuses.map(({ key, attempts }) => ({ key, attempts: attempts + Number(claimed) })),
    );
    return { outcome: 'failed', note: error.message };
  }
}

export const UNDER_WAY: BonusOutcome = {
  outcome: 'unknown',
  note: 'Another payment to them is under way',
};
