import { groupBy, sumOf } from '@dialometer/core/collections';
import type { SubmissionStatus } from '@dialometer/core/submission';
import { pays } from '@dialometer/crowd/platforms/platform';
import type { Attempt } from '@dialometer/store/batches/attempts';
import { costsOf, type PaidBatch } from '@dialometer/store/batches/batches';
import { bonusesOf } from '@dialometer/store/batches/bonuses';
import { listingsOf } from '@dialometer/store/batches/listings';
import { findPlatform } from '../batches/platform-of.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { hourlyCents, minimumReward } from './pricing.ts';

/** Amounts include fees, except those that a rater receives. */
export interface Spending {
  readonly currency: string;
  readonly budgetCents: number;
  /** The most that the batch can come to as things stand. */
  readonly committedCents: number;
  readonly spentCents: number;
  readonly paid: number;
  readonly rejected: number;
  /** Those who have finished and are neither paid nor turned down. */
  readonly unpaid: { rater: string; submission: string | null; why: string }[];
  /** Bonuses that are not known to be paid. */
  readonly openBonuses: { rater: string; cents: number; reason: string; sent: boolean }[];
  /** The reward at the median time that raters took. Null before anyone has finished. */
  readonly hourlyCents: number | null;
  /** The pay for each rater that would lift that to the platform's minimum. */
  readonly shortfallCents: number;
  /** How the platform wants that paid. Null where a bonus does it. */
  readonly shortfallRemedy: string | null;
}

const reasons: Partial<Record<SubmissionStatus, string>> = {
  working: 'has not handed it in on the platform',
  submitted: 'awaits review',
  'timed-out': 'timed out on the platform',
  unknown: 'has an unknown status on the platform',
};

export async function spendingOf(
  workspace: Workspace,
  batch: PaidBatch,
  attempts: readonly Attempt[],
): Promise<Spending> {
  const { db } = workspace;
  // The books can be read without the extension that a platform came from.
  const platform = findPlatform(workspace, batch.platform);
  const { currency, budgetCents, rewardCents } = batch;
  const bonuses = await bonusesOf(db, batch.id);
  const paidBonuses = groupBy(
    bonuses.filter(({ state }) => state === 'paid'),
    ({ rater }) => rater,
  );
  const bonusOf = (rater: string) => sumOf(paidBonuses.get(rater) ?? [], ({ cents }) => cents);
  const withStatus = (status: SubmissionStatus) =>
    attempts.filter(({ submission }) => submission?.status === status);
  const median = medianSeconds(attempts);
  const listings = await listingsOf(db, batch.id);
  const platformFindsItFair = listings.some(({ underpaying }) => underpaying === false);
  const shortfall =
    median && !platformFindsItFair && platform && pays(platform)
      ? minimumReward(platform, currency, median) - rewardCents
      : 0;
  const shortfallRemedy = platform?.marketplace?.shortfallRemedy ?? null;
  // Where the platform wants it paid in another way, bonuses do not make it up.
  const shortfalls = withStatus('approved').map(
    ({ rater }) => shortfall - (shortfallRemedy ? 0 : bonusOf(rater)),
  );
  return {
    currency,
    budgetCents,
    ...(await costsOf(db, batch.id)),
    paid: withStatus('approved').length,
    rejected: withStatus('rejected').length,
    unpaid: attempts.flatMap((attempt) => {
      const { rater, submission } = attempt;
      const why = whyUnpaid(attempt, bonusOf(rater) >= rewardCents);
      return why ? [{ rater, submission: submission?.id ?? null, why }] : [];
    }),
    openBonuses: bonuses
      .filter(({ state }) => state === 'planned' || state === 'sent')
      .map(({ rater, cents, reason, state }) => {
        return { rater, cents, reason: `${reason}`, sent: state === 'sent' };
      }),
    hourlyCents: median ? hourlyCents(rewardCents, median) : null,
    shortfallCents: shortfalls.reduce((most, cents) => Math.max(most, cents), 0),
    shortfallRemedy,
  };
}

function whyUnpaid({ submission, work }: Attempt, paidByBonus: boolean): string | undefined {
  if (!submission) return 'has finished since the last collection';
  const { status, returnRequested } = submission;
  if (status === 'submitted') return returnRequested ? 'was asked to return it' : reasons[status];
  return work && !returnRequested && !paidByBonus ? reasons[status] : undefined;
}

/** Of the work that was handed in, by the platform's clock. */
export function timesTaken(attempts: readonly Attempt[]): number[] {
  return attempts.flatMap(({ submission, work }) => (work && submission?.seconds) ?? []);
}

function medianSeconds(attempts: readonly Attempt[]): number | undefined {
  const times = timesTaken(attempts).sort((a, b) => a - b);
  return times[Math.floor(times.length / 2)];
}
