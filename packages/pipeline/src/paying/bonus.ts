import { randomUUID } from 'node:crypto';
import { advice, inWords, option, type Text } from '@dialometer/core/advice';
import { chunks, groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { money } from '@dialometer/core/phrases';
import { HOUR_SECONDS } from '@dialometer/core/time';
import { attemptsOf, type StoredSubmission } from '@dialometer/store/batches/attempts';
import type { PaidBatch } from '@dialometer/store/batches/batches';
import {
  bonusesOf,
  explainBonuses,
  planBonuses,
  type StoredBonus,
} from '@dialometer/store/batches/bonuses';
import { isCreated, listingsOf } from '@dialometer/store/batches/listings';
import type { Database } from '@dialometer/store/database';
import { type BatchOptions, choosePaidBatch } from '../batches/choose-batch.ts';
import { type ConsentOptions, requireConsent } from '../batches/consent.ts';
import { collectBatch } from '../batches/fetch-work.ts';
import { checkRanges } from '../batches/limits.ts';
import {
  type ConnectedBatch,
  connectBatch,
  type PlatformOptions,
  platformOf,
} from '../batches/platform-of.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type BonusOutcome, sendBonuses, UNDER_WAY } from './bonus-payment.ts';
import { type BudgetOptions, type Charge, chargeOf, commitFunds, requireBudget } from './budget.ts';
import { listPrice } from './pricing.ts';
import { checkMessage, namedAttempts } from './raters.ts';

export interface BonusOptions
  extends BatchOptions,
    Abortable,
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
const SHOWS_WITHIN_MS = HOUR_SECONDS * 1000;

export async function payBonuses(opened: Workspace, options: BonusOptions): Promise<BonusRun> {
  const workspace = abortable(opened, options);
  const { db } = workspace;
  const { cents, reason } = options;
  checkRanges({ cents });
  checkMessage('reason', reason);
  const batch = await choosePaidBatch(workspace, options);
  const connected = options.dryRun ? undefined : await connectBatch(workspace, batch, options);
  // Every listing, since our books may come from a backup that lacks a payment.
  if (connected) await collectBatch(connected, () => true);

  const recipients = await planRecipients(workspace, batch, options);
  const costCents =
    (await connected?.market.cost?.(cents)) ?? listPrice(platformOf(workspace, batch), cents, 1);
  const fresh = recipients.filter((one) => isDue(one) && !one.bonus);
  const charge = await chargeOf(db, batch, fresh.length * costCents, options);
  if (fresh.length > 0) requireBudget(charge);
  const preview = {
    batch: batch.id,
    cents,
    charge,
    bonuses: recipients.map(({ result }) => result),
  };
  if (!connected) return preview;
  if (recipients.some(isDue)) await requireConsent(options, preview);

  // Payments that only the platform's books had are taken to be this bonus.
  const found = recipients.flatMap(({ bonus }) => (bonus?.reason === null ? bonus.key : []));
  const planned = fresh.map(({ submission: { id: submissionId, rater } }) => {
    return { key: randomUUID(), batchId: batch.id, submissionId, rater, reason, cents, costCents };
  });
  if (found.length === 0 && !recipients.some(isDue)) return preview;
  await commitFunds(db, batch, options, async (db) => {
    await explainBonuses(db, found, reason);
    await planBonuses(db, planned);
  });
  const sent = await sendAll(connected, await planRecipients(workspace, batch, options));
  const bonuses = recipients.map((one) => (isDue(one) && sent.get(one.result.rater)) || one.result);
  return { ...preview, bonuses };
}

/** One rater's bonus, and what is to be done about it. */
interface Recipient {
  readonly submission: StoredSubmission;
  readonly bonus: StoredBonus | undefined;
  readonly result: BonusRun['bonuses'][number];
}

function isDue({ result }: Recipient): boolean {
  return result.outcome === 'planned';
}

async function planRecipients(
  workspace: Workspace,
  batch: PaidBatch,
  options: BonusOptions,
): Promise<Recipient[]> {
  const { db, reporter } = workspace;
  const { reason, cents, resend } = options;
  const { bonusIsRepeatable } = platformOf(workspace, batch).marketplace;
  // In this order, so that a payment that another command is making is not taken for a lost one.
  const listings = await listingsOf(db, batch.id);
  const all = await bonusesOf(db, batch.id);
  const ordered = all.filter(({ state }) => state !== 'refused');
  requireSameAmount(ordered, batch, options);
  const lastSent = all.reduce((last, { sentAt }) => Math.max(last, Number(sentAt)), 0);
  const lacksLatest = listings.some(
    ({ bonusSentAt }) => Number(bonusSentAt) > lastSent && mayNotShowYet(bonusSentAt),
  );
  const alike = groupBy(
    ordered.filter((bonus) => bonus.cents === cents),
    ({ rater }) => rater,
  );
  const noted = (outcome: BonusOutcome['outcome'], note: Text) => ({
    outcome,
    note: inWords(note, reporter.wording),
  });

  function outcomeFor(
    bonus: StoredBonus | undefined,
    others: readonly StoredBonus[],
  ): BonusOutcome {
    if (bonus?.reason === null) {
      return noted(
        'skipped',
        advice`The platform shows a bonus of this amount, which is taken to be this one. To pay a further one, give another ${option('reason')}`,
      );
    }
    if (bonus?.state === 'paid') return noted('skipped', 'They have had this bonus');
    if (others.some(({ state }) => state === 'sent')) return UNDER_WAY;
    if (lacksLatest) {
      return noted(
        'unknown',
        'A bonus was sent that this workspace has no record of, and it may not show yet. Look again in an hour',
      );
    }
    if (bonus?.state !== 'sent' || bonusIsRepeatable) return { outcome: 'planned' };
    if (mayNotShowYet(bonus.sentAt))
      return noted('unknown', 'It was sent and does not show yet. Look again in an hour');
    if (resend) return { outcome: 'planned' };
    return noted(
      'unknown',
      advice`It was sent and does not show. If the platform’s site agrees, add ${option('resend')}`,
    );
  }

  return (await submissionsToReward(db, batch, options.raters)).map((submission) => {
    const { rater } = submission;
    const theirs = alike.get(rater) ?? [];
    const own = theirs.find((bonus) => bonus.reason === reason);
    const found = theirs.find((bonus) => bonus.reason === null);
    const bonus = own && own.state !== 'planned' ? own : (found ?? own);
    const others = theirs.filter((other) => other !== bonus);
    return { submission, bonus, result: { rater, ...outcomeFor(bonus, others) } };
  });
}

function mayNotShowYet(sentAt: Date | null): boolean {
  return Date.now() - Number(sentAt) < SHOWS_WITHIN_MS;
}

/** One submission for each rater, an approved one if they have it. */
async function submissionsToReward(db: Database, batch: PaidBatch, names?: readonly string[]) {
  const attempts = namedAttempts(await attemptsOf(db, batch), names);
  return [...groupBy(attempts, ({ rater }) => rater).values()].flatMap((own) => {
    const approved = own.find(({ submission }) => submission.status === 'approved');
    if (approved) return approved.submission;
    return names ? own[0].submission : [];
  });
}

function requireSameAmount(
  ordered: readonly StoredBonus[],
  { currency }: PaidBatch,
  { reason, cents }: BonusOptions,
): void {
  const other = ordered.find((bonus) => bonus.reason === reason && bonus.cents !== cents);
  if (!other) return;
  const message = `This reason has been used for a bonus of ${money(other.cents, currency)}`;
  throw new DialometerError('conflict', message, {
    remedy: advice`Give that amount to finish it, or another ${option('reason')} to pay a further bonus.`,
  });
}

/** One payment at a time, since they all draw on one wallet. Returns the results by rater. */
async function sendAll(connected: ConnectedBatch, recipients: readonly Recipient[]) {
  const { workspace, batch, platform } = connected;
  const { db, reporter } = workspace;
  const results = new Map(recipients.map(({ result }) => [result.rater, result]));
  const due = recipients.filter(isDue);
  const byListing = groupBy(due, ({ submission }) => submission.listingKey);
  let done = 0;
  for (const listing of (await listingsOf(db, batch.id)).filter(isCreated)) {
    const bonuses = byListing.get(listing.key)?.flatMap(({ bonus }) => bonus ?? []) ?? [];
    // A payment that is sent again fails in another way than a first one.
    for (const alike of groupBy(bonuses, ({ state }) => state).values()) {
      for (const some of chunks(alike, platform.marketplace.bonusesAtOnce ?? 1)) {
        const outcome = await sendBonuses(connected, listing, some);
        for (const { rater } of some) results.set(rater, { rater, ...outcome });
        done += some.length;
        reporter.progress('Paying', done, due.length);
      }
    }
  }
  return results;
}
