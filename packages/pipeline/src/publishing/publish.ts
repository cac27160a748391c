import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { warn } from '@dialometer/core/reporter';
import { direct } from '@dialometer/crowd/platforms/direct';
import { type Platform, pays } from '@dialometer/crowd/platforms/platform';
import { type Batch, isPaid, lockPublishing } from '@dialometer/store/batches/batches';
import { atomically } from '@dialometer/store/database';
import { type ConsentOptions, requireConsent } from '../batches/consent.ts';
import { DEFAULT_RATERS } from '../batches/limits.ts';
import { offerListings } from '../batches/listings.ts';
import { connectBatch, type PlatformOptions, platformNamed } from '../batches/platform-of.ts';
import { type BudgetOptions, chargeOf, commitFunds, requireBudget } from '../paying/budget.ts';
import { type PriceOptions, priceHit } from '../paying/pricing.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { Workspace } from '../workspace/workspace.ts';
import {
  type Access,
  type AccessOptions,
  checkAccess,
  refuseOptions,
  whyUnreachable,
} from './access.ts';
import { type BatchPlan, type PlanOptions, planBatch } from './plan.ts';
import { type Publication, publicationOf, publicationPlanned } from './publication.ts';
import { earlierBatch, requestOf } from './request.ts';
import { storeBatch } from './store-batch.ts';
import { type TimingOptions, timeHits } from './timing.ts';

export interface PublishOptions
  extends PlanOptions,
    AccessOptions,
    TimingOptions,
    PriceOptions,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<Publication> {
  /** By default, direct. */
  readonly platform?: string;
  /** How many different people rate each dialog. */
  readonly raters?: number;
  /** Tells a request apart from an earlier one that is otherwise the same. */
  readonly name?: string;
}

/** Publishes a batch of HITs, or finishes publishing the one that this request began. */
export async function publishHits(
  workspace: Workspace,
  options: PublishOptions,
): Promise<Publication> {
  const { db } = workspace;
  const platform = platformNamed(workspace, options.platform ?? direct.name);
  const access = checkAccess(platform, options);
  const unreachable = whyUnreachable(platform, access);
  if (unreachable && !options.dryRun) throw unreachable;
  if (unreachable)
    warn(workspace.reporter, advice`${unreachable.message}. ${unreachable.advice.remedy}`);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const questionnaire = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const request = requestOf(platform, {
    ...options,
    ...access,
    corpus: corpus.name,
    questionnaire,
  });
  const asked = { corpusId: corpus.id, platform, request };
  const earlier = await earlierBatch(db, asked);
  if (earlier) return resume(workspace, earlier, options);

  const plan = await planBatch(workspace, options);
  const { raters: ratersPerDialog = DEFAULT_RATERS, name } = options;
  const timing = await timeHits(workspace, plan, platform.name, options);
  const pay = await payFor(workspace, platform, access, plan, timing.estimatedSeconds, options);
  const hostedForm = platform.hostedForm !== undefined;
  const terms = {
    platform: platform.name,
    hostedForm,
    ...access,
    ...timing,
    ...pay,
    ratersPerDialog,
    name,
    request,
  };
  const preview = publicationPlanned(terms, plan);
  if (preview.cost) requireBudget({ ...preview.cost, committedCents: preview.cost.totalCents });
  if (options.dryRun) return preview;
  if (pay) await requireConsent(options, preview);

  const { batch, outcome } = await atomically(db, async (db) => {
    await lockPublishing(db);
    const rival = await earlierBatch(db, asked);
    if (rival) return { batch: rival, outcome: 'resumed' as const };
    return { batch: await storeBatch(db, plan, terms), outcome: 'published' as const };
  });
  if (isPaid(batch)) {
    await offerListings(await connectBatch(workspace, batch, options));
  }
  return publicationOf(db, batch, outcome);
}

async function payFor(
  workspace: Workspace,
  platform: Platform,
  { endpoint }: Access,
  { hits }: BatchPlan,
  seconds: number,
  options: PublishOptions,
) {
  const { raters = DEFAULT_RATERS, budgetCents, rewardCents, yes, dryRun } = options;
  if (!pays(platform)) {
    refuseOptions(
      { rewardCents, budgetCents, endpoint: options.endpoint },
      `The platform "${platform.name}" pays nobody`,
    );
    return undefined;
  }
  if (yes && !dryRun && budgetCents === undefined) {
    throw new DialometerError('refused', 'Spending without a confirmation needs a limit', {
      remedy: advice`Add ${option('budgetCents')} with the most that this batch may cost. ${option('dryRun')} shows its price.`,
    });
  }
  const market = dryRun
    ? undefined
    : await platform.marketplace.connect(`${endpoint}`, options.environment ?? process.env);
  const hit = { platform: platform.name, raters, seconds };
  const pay = await priceHit(workspace, hit, options, market);
  return { ...pay, budgetCents: budgetCents ?? pay.placeCents * hits.length * raters };
}

/** For a request that has been made before. */
async function resume(workspace: Workspace, batch: Batch, options: PublishOptions) {
  const { db, reporter } = workspace;
  if (!isPaid(batch) || batch.state !== 'publishing') {
    reporter.warn(`This request was published before, as batch ${batch.id}.`);
    return publicationOf(db, batch, 'published-before');
  }
  const { budgetCents = batch.budgetCents } = options;
  requireBudget(await chargeOf(db, batch, 0, options));
  const preview = await publicationOf(db, { ...batch, budgetCents }, 'planned');
  if (options.dryRun) return preview;
  await requireConsent(options, preview);
  await commitFunds(db, batch, options, async () => {});
  await offerListings(await connectBatch(workspace, batch, options));
  return { ...preview, outcome: 'resumed' as const };
}
