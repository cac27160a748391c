import { randomUUID } from 'node:crypto';
import { advice, option } from '@dialometer/core/advice';
import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { money } from '@dialometer/core/phrases';
import type { PaidPlatform } from '@dialometer/crowd/platforms/platform';
import { attemptsOf, type StoredSubmission } from '@dialometer/store/batches/attempts';
import type { PaidBatch } from '@dialometer/store/batches/batches';
import { bonusesOf, planBonuses, type StoredBonus } from '@dialometer/store/batches/bonuses';
import { listingsOf } from '@dialometer/store/batches/listings';
import type { Database } from '@dialometer/store/database';
import { type BatchOptions, choosePaidBatch } from '../batches/choose-batch.ts';
import { collect } from '../batches/collect.ts';
import { type ConsentOptions, requireConsent } from '../batches/consent.ts';
import { eachAtOnce } from '../batches/each-at-once.ts';
import { checkRanges } from '../batches/limits.ts';
import {
  type ConnectedBatch,
  connectBatch,
  type PlatformOptions,
  platformOf,
} from '../batches/platform-of.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type BonusOutcome, sendBonus } from './bonus-payment.ts';
import { type BudgetOptions, type Charge, chargeOf, commitFunds, requireBudget } from './budget.ts';
import { listPrice } from './pricing.ts';
import { checkMessage, namedAttempts } from './raters.ts';

export interface BonusOptions
  extends BatchOptions,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<BonusRun> {
  /** For each rater. */
  readonly cents: number;
  /** A rater of a batch gets one bonus for each reason, however often this step runs. */
  readonly reason: string;
  /** By default, everyone whose work has been approved. */
  readonly raters?: readonly string[];
  /** Send those of unknown outcome again: the user has seen that they were not paid. */
  readonly resend?: boolean;
}

export interface BonusRun {
  readonly batch: number;
  readonly cents: number;
  readonly charge: Charge;
  readonly bonuses: (BonusOutcome & { readonly rater: string })[];
}

/** Prolific pays within minutes, and until then a paid bonus does not show. */
const SHOWS_WITHIN_MS = 3_600_000;

export async function payBonuses(workspace: Workspace, options: BonusOptions): Promise<BonusRun> {
  const { db } = workspace;
  const { cents, reason } = options;
  checkRanges({ cents });
  checkMessage('reason', reason);
  const batch = await choosePaidBatch(workspace, options);
  const platform = platformOf(workspace, batch);
  const connected = options.dryRun ? undefined : await connectBatch(workspace, batch, options);
  if (connected) await collect(connected);

  const recipients = await recipientsOf(db, batch, options.raters);
  const earlier = await bonusesFor(db, batch, options);
  const costCents = (await connected?.market.cost?.(cents)) ?? listPrice(platform, cents, 1);
  const fresh = recipients.filter(({ rater }) => !earlier.has(rater));
  const charge = await chargeOf(db, batch, fresh.length * costCents, options);
  if (fresh.length > 0) requireBudget(charge);
  const bonuses = recipients.map(({ rater }) => ({
    rater,
    ...outlookOf(earlier.get(rater), platform, options),
  }));
  const preview = { batch: batch.id, cents, charge, bonuses };
  if (!connected || !bonuses.some(({ outcome }) => outcome === 'planned')) return preview;
  await requireConsent(options, preview);

  const planned = fresh.map(({ id: submissionId, rater }) => {
    const key = randomUUID();
    return { key, batchId: batch.id, submissionId, rater, reason, cents, costCents };
  });
  await commitFunds(db, batch, options, (db) => planBonuses(db, planned));
  return { ...preview, bonuses: await sendAll(connected, recipients, options) };
}

/** One submission for each rater, an approved one if they have it. */
async function recipientsOf(db: Database, batch: PaidBatch, names?: readonly string[]) {
  const attempts = namedAttempts(await attemptsOf(db, batch), names);
  return [...groupBy(attempts, ({ rater }) => rater).values()].flatMap((own) => {
    const approved = own.find(({ submission }) => submission.status === 'approved');
    return (approved ?? (names && own[0]))?.submission ?? [];
  });
}

/** The bonuses that have been ordered for this reason, by rater. */
async function bonusesFor(db: Database, batch: PaidBatch, { reason, cents }: BonusOptions) {
  const all = await bonusesOf(db, batch.id);
  const ordered = all.filter((bonus) => bonus.reason === reason && bonus.state !== 'refused');
  const other = ordered.find((bonus) => bonus.cents !== cents);
  if (!other) return new Map(ordered.map((bonus) => [bonus.rater, bonus]));
  const message = `This reason has been used for a bonus of ${money(other.cents, batch.currency)}`;
  throw new DialometerError('conflict', message, {
    remedy: advice`Give that amount to finish it, or another ${option('reason')} to pay a further bonus.`,
  });
}

function outlookOf(
  bonus: StoredBonus | undefined,
  { marketplace }: PaidPlatform,
  { resend }: BonusOptions,
): BonusOutcome {
  if (bonus?.state === 'paid') return { outcome: 'skipped', note: 'They have had this bonus' };
  if (bonus?.state !== 'sent' || marketplace.bonusIsRepeatable) return { outcome: 'planned' };
  if (Date.now() - Number(bonus.sentAt) < SHOWS_WITHIN_MS) {
    return { outcome: 'unknown', note: 'It was sent and does not show yet. Look again in an hour' };
  }
  if (resend) return { outcome: 'planned' };
  const note = 'It was sent and does not show. If the platform’s site agrees, add --resend';
  return { outcome: 'unknown', note };
}

async function sendAll(
  connected: ConnectedBatch,
  recipients: readonly StoredSubmission[],
  options: BonusOptions,
): Promise<BonusRun['bonuses']> {
  const { workspace, batch } = connected;
  const stored = await bonusesFor(workspace.db, batch, options);
  const listings = await listingsOf(workspace.db, batch.id);
  const remoteIds = new Map(listings.map(({ key, remoteId }) => [key, remoteId]));
  const results: BonusRun['bonuses'] = [];
  await eachAtOnce(workspace, 'Paying', recipients, async ({ rater, listingKey }) => {
    const bonus = stored.get(rater);
    const outlook = outlookOf(bonus, connected.platform, options);
    const isDue = bonus && outlook.outcome === 'planned';
    const listingId = `${remoteIds.get(listingKey)}`;
    results.push({ rater, ...(isDue ? await sendBonus(connected, bonus, listingId) : outlook) });
  });
  return results.sort((a, b) => a.rater.localeCompare(b.rater));
}
