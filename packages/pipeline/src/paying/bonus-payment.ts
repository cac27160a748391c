import { PlatformError } from '@dialometer/crowd/platforms/calls';
import type { Market } from '@dialometer/crowd/platforms/market';
import {
  bonusesOf,
  claimBonus,
  markPaid,
  markRefused,
  type StoredBonus,
} from '@dialometer/store/batches/bonuses';
import type { ConnectedBatch } from '../batches/platform-of.ts';

export interface BonusOutcome {
  readonly outcome: 'planned' | 'paid' | 'skipped' | 'failed' | 'unknown';
  readonly note?: string;
}

/** Marks those bonuses of unknown outcome as paid that the platform now shows. */
export async function confirmBonuses({ workspace: { db }, batch, market }: ConnectedBatch) {
  for (const bonus of await bonusesOf(db, batch.id)) {
    if (bonus.state !== 'sent') continue;
    if (hasArrived(bonus, await paymentsLike(market, bonus))) await markPaid(db, bonus);
  }
}

/** The bonus is marked as sent before the one call that moves money, and as paid after it. */
export async function sendBonus(
  { workspace: { db }, market }: ConnectedBatch,
  bonus: StoredBonus,
  listingId: string,
): Promise<BonusOutcome> {
  const { key, cents, reason, state, attempts } = bonus;
  let claimed = false;
  try {
    const showing = await paymentsLike(market, bonus);
    if (!hasArrived(bonus, showing)) {
      const submission = submissionOf(bonus);
      const pay = await market.prepareBonus({ key, listingId, submission, cents, reason });
      claimed = await claimBonus(db, bonus, showing);
      if (!claimed) return { outcome: 'unknown', note: 'Another payment to them is under way' };
      await pay();
    }
    await markPaid(db, bonus);
    return { outcome: 'paid' };
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    if (state === 'sent' || (claimed && error.mayHaveHappened)) {
      return { outcome: 'unknown', note: error.message };
    }
    await markRefused(db, key, attempts + Number(claimed));
    return { outcome: 'failed', note: error.message };
  }
}

function hasArrived({ state, ordinal }: StoredBonus, showing: number): boolean {
  return state === 'sent' && ordinal !== null && showing >= ordinal;
}

async function paymentsLike(market: Market, bonus: StoredBonus): Promise<number> {
  const amounts = await market.bonusesPaid(submissionOf(bonus));
  return amounts.filter((cents) => cents === bonus.cents).length;
}

function submissionOf({ submissionId, rater }: StoredBonus) {
  return { id: submissionId, rater };
}
