import { createHash } from 'node:crypto';
import { DialometerError } from '@dialometer/core/error';
import {
  isPaid,
  listBatches,
  lockPublishing,
  type PaidBatch,
} from '@dialometer/store/batches/batches';
import type { Corpus } from '@dialometer/store/corpora';
import { atomically, type Database } from '@dialometer/store/database';
import { resolveCorpus } from '../choose.ts';
import { loadQuestionnaire } from '../load-questionnaire.ts';
import type { Workspace } from '../workspace.ts';
import { type BudgetOptions, chargeOf, commitFunds, requireBudget } from './budget.ts';
import { type ConsentOptions, requireConsent } from './consent.ts';
import { DEFAULT_RATERS } from './limits.ts';
import { offerListings } from './listings.ts';
import { type BatchPlan, type PlanOptions, planBatch } from './plan.ts';
import { marketOf, type PlatformOptions } from './platform-of.ts';
import { type Publication, publicationOf, publicationPlanned } from './publication.ts';
import { storeBatch } from './store-batch.ts';
import { priceHit, type TermsOptions, timeHits } from './terms.ts';
import { checkVenue, type Venue, type VenueOptions } from './venue.ts';

export interface PublishOptions
  extends PlanOptions,
    VenueOptions,
    TermsOptions,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<Publication> {
  /** How many different people rate each dialog. */
  readonly raters?: number;
  /** A paid request is published once. Under a new name, it is published again. */
  readonly name?: string;
}

/** Publishes a batch of HITs, or finishes publishing the one that this request began. */
export async function publishHits(
  workspace: Workspace,
  options: PublishOptions,
): Promise<Publication> {
  const { db } = workspace;
  const venue = checkVenue(options);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const request = await requestOf(workspace, corpus, venue, options);
  const findEarlier = (db: Database) =>
    venue.platform !== 'direct' && earlierBatch(db, corpus, request);
  const earlier = await findEarlier(db);
  if (earlier) return resume(workspace, earlier, options);

  const plan = await planBatch(workspace, options);
  const { raters: ratersPerDialog = DEFAULT_RATERS, name } = options;
  const timing = await timeHits(workspace, plan, venue.platform, options);
  const pay = await payFor(workspace, venue, plan, timing.estimatedSeconds, options);
  const terms = { ...venue, ...timing, ...pay, ratersPerDialog, name, request };
  const preview = publicationPlanned(terms, plan);
  if (preview.cost) requireBudget({ ...preview.cost, committedCents: preview.cost.totalCents });
  if (options.dryRun) return preview;
  if (pay) await requireConsent(options, preview);

  const { batch, outcome } = await atomically(db, async (db) => {
    await lockPublishing(db);
    const rival = await findEarlier(db);
    if (rival) return { batch: rival, outcome: 'resumed' as const };
    return { batch: await storeBatch(db, plan, terms), outcome: 'published' as const };
  });
  if (isPaid(batch)) {
    await offerListings({ workspace, batch, market: await marketOf(batch, options.environment) });
  }
  return publicationOf(db, batch, outcome);
}

/** All that shapes the batch, so not the budget or how consent was given. */
async function requestOf(
  workspace: Workspace,
  corpus: Corpus,
  venue: Venue,
  options: PublishOptions,
) {
  const { id } = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const { name, sample, systems, unsure, abstained, dialogs, seed, raters } = options;
  const { dialogsPerHit, gold, checks, minutes, timeLimit, rewardCents } = options;
  const parts = [corpus.name, id, venue, name, sample, systems, unsure, abstained, dialogs, seed];
  const terms = [raters, dialogsPerHit, gold, checks, minutes, timeLimit, rewardCents];
  return createHash('sha256')
    .update(JSON.stringify([parts, terms]))
    .digest('hex');
}

async function earlierBatch(db: Database, corpus: Corpus, request: string) {
  const batches = (await listBatches(db))
    .filter(isPaid)
    .filter(({ corpusId }) => corpusId === corpus.id);
  const same = batches.find((batch) => batch.request === request);
  const unfinished = batches.find(({ state }) => state === 'publishing');
  if (same || !unfinished) return same;
  throw new DialometerError('conflict', `Batch ${unfinished.id} is only partly published`, {
    remedy: `Finish it with the same command, or give it up with hits:close --batch ${unfinished.id}.`,
  });
}

async function payFor(
  workspace: Workspace,
  venue: Venue,
  { hits }: BatchPlan,
  seconds: number,
  options: PublishOptions,
) {
  const { raters = DEFAULT_RATERS, budgetCents, rewardCents, yes, dryRun } = options;
  if (venue.platform === 'direct') {
    if ((rewardCents ?? budgetCents ?? options.endpoint) === undefined) return undefined;
    throw new DialometerError('invalid-input', 'The platform "direct" pays nobody', {
      remedy: 'Add --platform prolific, or leave out --reward, --budget and --endpoint.',
    });
  }
  if (yes && !dryRun && budgetCents === undefined) {
    throw new DialometerError('refused', 'Spending without a confirmation needs a limit', {
      remedy: 'Add --budget with the most that this batch may cost. --dry-run shows its price.',
    });
  }
  const market = dryRun ? undefined : await marketOf(venue, options.environment);
  const hit = { platform: venue.platform, raters, seconds };
  const pay = await priceHit(workspace, hit, options, market);
  return { ...pay, budgetCents: budgetCents ?? pay.placeCents * hits.length * raters };
}

/** For a paid request that has been made before. */
async function resume(workspace: Workspace, batch: PaidBatch, options: PublishOptions) {
  const { db, reporter } = workspace;
  if (batch.state !== 'publishing') {
    reporter.warn(`This request was published before, as batch ${batch.id}.`);
    return publicationOf(db, batch, 'published-before');
  }
  const { budgetCents = batch.budgetCents } = options;
  requireBudget(await chargeOf(db, batch, 0, options));
  const preview = await publicationOf(db, { ...batch, budgetCents }, 'planned');
  if (options.dryRun) return preview;
  await requireConsent(options, preview);
  await commitFunds(db, batch, options, async () => {});
  await offerListings({ workspace, batch, market: await marketOf(batch, options.environment) });
  return { ...preview, outcome: 'resumed' as const };
}
