import { setTimeout as sleep } from 'node:timers/promises';
import { advice, inWords, option } from '@dialometer/core/advice';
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
import { collectBatch } from '../batches/fetch-work.ts';
import {
  type ConnectedBatch,
  connectBatch,
  type PlatformOptions,
  platformOf,
} from '../batches/platform-of.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type BudgetOptions, commitFunds, OverBudget } from './budget.ts';
import { namedAttempts, type SubmittedAttempt } from './raters.ts';
import { type Spending, spendingOf } from './spending.ts';
import { checkWithholding, type WithholdingOptions, withholdingDecider } from './withholding.ts';

export interface ReviewOptions
  extends BatchOptions,
    Abortable,
    WithholdingOptions,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<Review> {
  /** Only these raters or submissions. Unless `withhold` is set, it reverses an earlier rejection. */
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

interface DueDecision {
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
  if (options.dryRun)
    return reviewOf(workspace, batch, await dueDecisions(workspace, batch, options));

  const connected = await connectBatch(workspace, batch, options);
  await collectBatch(connected, ({ live }) => live);
  const due = await dueDecisions(workspace, batch, options);
  const preview = await reviewOf(workspace, batch, due);
  if (due.length === 0) return preview;
  await requireConsent(options, preview);

  const problems = await settle(connected, due, options);
  const touched = new Set(due.map(({ submission }) => submission.listingKey));
  // Approvals in bulk take a moment to show.
  for (let wait = FIRST_WAIT_MS; ; wait *= 2) {
    await collectBatch(connected, ({ key }) => touched.has(key));
    const review = await reviewOf(workspace, batch, due, problems);
    const isPending = review.decisions.some(
      ({ outcome, submission }) => outcome === 'failed' && !problems.has(submission),
    );
    if (!isPending || !connected.market.approveAll || wait > LAST_WAIT_MS) return review;
    await sleep(wait);
  }
}

async function dueDecisions(
  workspace: Workspace,
  batch: PaidBatch,
  options: ReviewOptions,
): Promise<DueDecision[]> {
  const { db } = workspace;
  const attempts = await attemptsOf(db, batch);
  const { unpaid } = await spendingOf(workspace, batch, attempts);
  const owed = new Set(unpaid.map(({ submission }) => submission));
  const { displaced } = await leaseOverview(db, batch.id);
  const displacedIds = new Set(displaced.map(({ submissionId }) => submissionId));
  const against = withholdingDecider(
    platformOf(workspace, batch),
    batch,
    attempts,
    displacedIds,
    options,
  );
  const isNamedForPay = options.raters !== undefined && !options.withhold?.length;

  function decide(attempt: SubmittedAttempt): PayDecision | undefined {
    const { id, status, returnRequested, decision: earlier } = attempt.submission;
    if (status === 'rejected') return isNamedForPay ? PAY : undefined;
    if (!owed.has(id)) return undefined;
    // An earlier decision stands, also when it was cut short.
    const decision = isNamedForPay ? PAY : (against(attempt) ?? earlier ?? PAY);
    if (status !== 'submitted') {
      return status === 'timed-out' && decision.action === 'pay' ? PAY : undefined;
    }
    return returnRequested && !isNamedForPay && decision.action !== 'reject' ? undefined : decision;
  }

  return namedAttempts(attempts, options.raters).flatMap((attempt) => {
    const decision = decide(attempt);
    return decision ? [{ submission: attempt.submission, decision }] : [];
  });
}

/** Returns what went wrong, by submission. One failure does not hold up anyone else's pay. */
async function settle(
  connected: ConnectedBatch,
  due: readonly DueDecision[],
  options: BudgetOptions,
) {
  const { workspace, market } = connected;
  const problems = new Map<string, string>();
  const inPlace = due.filter(holdsPlace);
  await recordIntents(connected, inPlace, false, options);

  const approvals = new Set(
    market.approveAll ? inPlace.filter(({ decision }) => decision.action === 'pay') : [],
  );
  const ids = Array.from(approvals, ({ submission }) => submission.id);
  try {
    await market.approveAll?.(ids);
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    if (error.mayHaveHappened) for (const id of ids) problems.set(id, error.message);
    // One submission can get the whole call refused, and then each is sent by itself.
    else approvals.clear();
  }

  // One at a time, since all payments draw on one wallet.
  const rest = due.filter((one) => !approvals.has(one));
  for (const [done, one] of rest.entries()) {
    workspace.reporter.progress('Settling', done, rest.length);
    const problem = await settleOne(connected, one, options);
    if (problem !== undefined) problems.set(one.submission.id, problem);
  }
  return problems;
}

/** Returns what went wrong, if anything did. */
async function settleOne(connected: ConnectedBatch, one: DueDecision, options: BudgetOptions) {
  const { workspace, batch, market } = connected;
  const { submission, decision } = one;
  try {
    // A study has given that place to someone else, so paying for it costs one more.
    if (!holdsPlace(one)) await recordIntents(connected, [one], !batch.hostedForm, options);
    await market.decide(submission, decision);
    return undefined;
  } catch (error) {
    if (error instanceof OverBudget) {
      const problem = advice`${error.message}. Raise it with ${option('budgetCents')}.`;
      return inWords(problem, workspace.reporter.wording);
    }
    if (!(error instanceof PlatformError)) throw error;
    if (!holdsPlace(one) && !error.mayHaveHappened) {
      const withdrawn = { id: submission.id, decision: null, extraPlace: false };
      await recordDecisions(workspace.db, batch.id, [withdrawn]);
    }
    return error.message;
  }
}

function holdsPlace({ submission }: DueDecision): boolean {
  return submission.status === 'submitted';
}

function recordIntents(
  { workspace, batch }: ConnectedBatch,
  due: readonly DueDecision[],
  extraPlace: boolean,
  options: BudgetOptions,
): Promise<void> {
  const rows = due.map(({ submission: { id }, decision }) => ({ id, decision, extraPlace }));
  return commitFunds(workspace.db, batch, options, (db) => recordDecisions(db, batch.id, rows));
}

/** With `problems`, the decisions have been sent and the platform has been read again. */
async function reviewOf(
  workspace: Workspace,
  batch: PaidBatch,
  due: readonly DueDecision[],
  problems?: ReadonlyMap<string, string>,
): Promise<Review> {
  const { currency, rewardCents, placeCents } = batch;
  const attempts = await attemptsOf(workspace.db, batch);
  const current = new Map(attempts.map(({ submission }) => [submission?.id, submission]));
  const decisions = due.map(({ submission: { id, rater }, decision }): ReviewedWork => {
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
