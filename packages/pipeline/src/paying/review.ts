import { setTimeout as sleep } from 'node:timers/promises';
import { advice, inWords, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { PayDecision } from '@dialometer/core/submission';
import { PlatformError } from '@dialometer/crowd/platforms/calls';
import {
  attemptsOf,
  recordDecisions,
  type StoredSubmission,
} from '@dialometer/store/batches/attempts';
import type { PaidBatch } from '@dialometer/store/batches/batches';
import { leaseOverview } from '@dialometer/store/rating/lease-overview';
import { type BatchOptions, choosePaidBatch } from '../batches/choose-batch.ts';
import { type ConsentOptions, requireConsent } from '../batches/consent.ts';
import { collect } from '../batches/fetch-work.ts';
import {
  type ConnectedBatch,
  connectBatch,
  type PlatformOptions,
  platformOf,
} from '../batches/platform-of.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type BudgetOptions, commitFunds } from './budget.ts';
import { namedAttempts, type SubmittedAttempt } from './raters.ts';
import { type Spending, spendingOf } from './spending.ts';
import { checkWithholding, type WithholdingOptions, withholder } from './withholding.ts';

export interface ReviewOptions
  extends BatchOptions,
    Abortable,
    WithholdingOptions,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<Review> {
  /** Only these raters or submissions. Unless `withhold` is set, it undoes an earlier no. */
  readonly raters?: readonly string[];
}

export interface Review {
  readonly batch: number;
  readonly currency: string;
  readonly rewardCents: number;
  /** The reward with its fee. */
  readonly placeCents: number;
  readonly decisions: ReviewedWork[];
  /** Those who have finished, and whom this review can neither pay nor turn down. */
  readonly waiting: Spending['unpaid'];
}

export type ReviewedWork = PayDecision & {
  readonly rater: string;
  readonly submission: string;
  /** `done` is what the platform shows afterwards, not what it answered. */
  readonly outcome: 'planned' | 'done' | 'failed';
  readonly problem?: string;
};

interface Case {
  readonly submission: StoredSubmission;
  readonly decision: PayDecision;
}

const FIRST_WAIT_MS = 250;
const LAST_WAIT_MS = 16_000;

const PAY: PayDecision = { action: 'pay' };

/** Pays everyone who has finished, whether or not their ratings are used, unless told otherwise. */
export async function reviewHits(opened: Workspace, options: ReviewOptions): Promise<Review> {
  const workspace = abortable(opened, options);
  const batch = await choosePaidBatch(workspace, options);
  checkWithholding(platformOf(workspace, batch), options);
  if (options.dryRun) return reviewOf(workspace, batch, await casesOf(workspace, batch, options));

  const connected = await connectBatch(workspace, batch, options);
  await collect(connected, ({ live }) => live);
  const cases = await casesOf(workspace, batch, options);
  const preview = await reviewOf(workspace, batch, cases);
  if (cases.length === 0) return preview;
  await requireConsent(options, preview);

  const problems = await settle(connected, cases, options);
  const touched = new Set(cases.map(({ submission }) => submission.listingKey));
  // Approvals in bulk take a moment to show.
  for (let wait = FIRST_WAIT_MS; ; wait *= 2) {
    await collect(connected, ({ key }) => touched.has(key));
    const review = await reviewOf(workspace, batch, cases, problems);
    const isPending = review.decisions.some(
      ({ outcome, submission }) => outcome === 'failed' && !problems.has(submission),
    );
    if (!isPending || !connected.market.approveAll || wait > LAST_WAIT_MS) return review;
    await sleep(wait);
  }
}

async function casesOf(
  workspace: Workspace,
  batch: PaidBatch,
  options: ReviewOptions,
): Promise<Case[]> {
  const { db } = workspace;
  const attempts = await attemptsOf(db, batch);
  const { unpaid } = await spendingOf(workspace, batch, attempts);
  const owed = new Set(unpaid.map(({ submission }) => submission));
  const { displaced } = await leaseOverview(db, batch.id);
  const blameless = new Set(displaced.map(({ submissionId }) => submissionId));
  const against = withholder(platformOf(workspace, batch), batch, attempts, blameless, options);
  const pardoned = options.raters !== undefined && !options.withhold?.length;

  function decide(attempt: SubmittedAttempt): PayDecision | undefined {
    const { id, status, returnRequested, decision: earlier } = attempt.submission;
    if (status === 'rejected') return pardoned ? PAY : undefined;
    if (!owed.has(id)) return undefined;
    // An earlier decision stands, also when it was cut short.
    const decision = pardoned ? PAY : (against(attempt) ?? earlier ?? PAY);
    if (status !== 'submitted') {
      return status === 'timed-out' && decision.action === 'pay' ? PAY : undefined;
    }
    return returnRequested && !pardoned && decision.action !== 'reject' ? undefined : decision;
  }

  return namedAttempts(attempts, options.raters).flatMap((attempt) => {
    const decision = decide(attempt);
    return decision ? [{ submission: attempt.submission, decision }] : [];
  });
}

/** Returns what went wrong, by submission. One failure does not hold up anyone else's pay. */
async function settle(connected: ConnectedBatch, cases: readonly Case[], options: BudgetOptions) {
  const { workspace, batch, market } = connected;
  const { db } = workspace;
  const problems = new Map<string, string>();
  const refills = !batch.hostedForm;
  const record = (some: readonly Case[], extraPlace: boolean) => {
    const rows = some.map(({ submission: { id }, decision }) => ({ id, decision, extraPlace }));
    return commitFunds(db, batch, options, (db) => recordDecisions(db, batch.id, rows));
  };
  const holdsPlace = ({ submission }: Case) => submission.status === 'submitted';

  await record(cases.filter(holdsPlace), false);
  const approvals = new Set(
    market.approveAll
      ? cases.filter((one) => holdsPlace(one) && one.decision.action === 'pay')
      : [],
  );

  async function approveInBulk(): Promise<boolean> {
    const ids = Array.from(approvals, ({ submission }) => submission.id);
    try {
      await market.approveAll?.(ids);
    } catch (error) {
      if (!(error instanceof PlatformError)) throw error;
      if (!error.mayHaveHappened) return false;
      for (const id of ids) problems.set(id, error.message);
    }
    return true;
  }

  // One submission can get the whole call refused, and then each is sent by itself.
  const rest = (await approveInBulk()) ? cases.filter((one) => !approvals.has(one)) : cases;
  // One at a time, since all payments draw on one wallet.
  for (const [done, one] of rest.entries()) {
    workspace.reporter.progress('Settling', done, rest.length);
    const { id } = one.submission;
    try {
      if (!holdsPlace(one)) await record([one], refills);
      await market.decide(one.submission, one.decision);
    } catch (error) {
      if (!(error instanceof DialometerError)) throw error;
      const isBudget = !(error instanceof PlatformError);
      problems.set(
        id,
        isBudget
          ? inWords(
              advice`${error.message}. Raise it with ${option('budgetCents')}.`,
              workspace.reporter.wording,
            )
          : error.message,
      );
      if (!holdsPlace(one) && !isBudget && !error.mayHaveHappened) {
        await recordDecisions(db, batch.id, [{ id, decision: null, extraPlace: false }]);
      }
    }
  }
  return problems;
}

/** With `problems`, the cases have been sent and the platform has been read again. */
async function reviewOf(
  workspace: Workspace,
  batch: PaidBatch,
  cases: readonly Case[],
  problems?: ReadonlyMap<string, string>,
): Promise<Review> {
  const { currency, rewardCents, placeCents } = batch;
  const attempts = await attemptsOf(workspace.db, batch);
  const current = new Map(attempts.map(({ submission }) => [submission?.id, submission]));
  const decisions = cases.map(({ submission: { id, rater }, decision }): ReviewedWork => {
    const work = { rater, submission: id, ...decision };
    if (!problems) return { ...work, outcome: 'planned' };
    const now = current.get(id);
    if (now && tookEffect(decision, now)) return { ...work, outcome: 'done' };
    const problem =
      problems.get(id) ?? `The platform has taken it, but still shows it as ${now?.status}`;
    return { ...work, outcome: 'failed', problem };
  });
  const decided = new Set<string | null>(decisions.map(({ submission }) => submission));
  const { unpaid } = await spendingOf(workspace, batch, attempts);
  const waiting = unpaid.filter(({ submission }) => !decided.has(submission));
  return { batch: batch.id, currency, rewardCents, placeCents, decisions, waiting };
}

function tookEffect(
  { action }: PayDecision,
  { status, returnRequested }: StoredSubmission,
): boolean {
  if (action === 'ask-return') return returnRequested;
  return status === (action === 'pay' ? 'approved' : 'rejected');
}
