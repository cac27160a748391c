import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { Recruitment } from '@dialometer/core/recruitment';
import { warn } from '@dialometer/core/reporter';
import { direct } from '@dialometer/crowd/platforms/direct';
import { type Platform, pays } from '@dialometer/crowd/platforms/platform';
import { type Batch, batchById, isPaid, lockPublishing } from '@dialometer/store/batches/batches';
import { atomically } from '@dialometer/store/database';
import { type ConsentOptions, requireConsent } from '../batches/consent.ts';
import { DEFAULT_RATERS } from '../batches/limits.ts';
import { offerListings } from '../batches/listings.ts';
import { connectBatch, type PlatformOptions, platformNamed } from '../batches/platform-of.ts';
import { type BudgetOptions, chargeOf, commitFunds, requireBudget } from '../paying/budget.ts';
import { type PriceOptions, priceHit } from '../paying/pricing.ts';
import { countHidden, type HiddenCounts } from '../rating/preview-masking.ts';
import type { ScheduleOptions } from '../rounds/plan-schedule.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import {
  type Access,
  type AccessOptions,
  checkAccess,
  refuseOptions,
  whyUnreachable,
} from './access.ts';
import { type PlanOptions, planBatch } from './plan.ts';
import { type Publication, publicationOf, publicationPlanned } from './publication.ts';
import { recruitmentOf } from './recruitment.ts';
import { earlierBatch, requestOf } from './request.ts';
import { storeBatch } from './store-batch.ts';
import { type TimingOptions, timeHits } from './timing.ts';

export interface PublishOptions
  extends PlanOptions,
    ScheduleOptions,
    Abortable,
    AccessOptions,
    TimingOptions,
    PriceOptions,
    Recruitment,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<Publication> {
  /** By default, direct. */
  readonly platform?: string;
  /** How many different people rate each dialog. */
  readonly raters?: number;
  /** Tells a request apart from an earlier one that is otherwise the same. */
  readonly name?: string;
  /** Told what masking hides before anything is sent, where `yes` skips the confirmation. */
  readonly onHidden?: (hidden: HiddenCounts) => void;
}

/** Publishes a batch of HITs, or finishes publishing the one that this request began. */
export async function publishHits(
  opened: Workspace,
  options: PublishOptions,
): Promise<Publication> {
  const workspace = abortable(opened, options);
  const { db } = workspace;
  const platform = platformNamed(workspace, options.platform ?? direct.name);
  const access = checkAccess(platform, options);
  const unreachable = whyUnreachable(platform, access);
  if (unreachable && !options.dryRun) throw unreachable;
  if (unreachable)
    warn(workspace.reporter, advice`${unreachable.message}. ${unreachable.advice.remedy}`);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const questionnaire = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const recruitment = recruitmentOf(platform, questionnaire, options);
  const request = requestOf(platform, {
    ...options,
    ...access,
    corpus: corpus.name,
    questionnaire,
  });
  const asked = { corpusId: corpus.id, platform, request };
  const earlier = await earlierBatch(db, asked);
  if (earlier) return resume(workspace, earlier, options);

  const { plan, allRounds, schedule } = await planAll(workspace, platform, options);
  const { raters = options.daily ? 1 : DEFAULT_RATERS } = options;
  const timing = await timeHits(workspace, allRounds, platform.name, options);
  const order = { access, recruitment, raters, hits: allRounds.hits.length, ...timing };
  const pay = await payFor(workspace, platform, order, options);
  const { projectTitle, ...price } = pay ?? {};
  const terms = {
    platform: platform.name,
    hostedForm: platform.hostedForm !== undefined,
    ...access,
    ...timing,
    recruitment,
    ...price,
    ratersPerDialog: raters,
    name: options.name,
    request,
    schedule,
  };
  const hidden = await countHidden(workspace, corpus.id, [...allRounds.times.keys()], {
    instructions: questionnaire.showInstructionTurns,
  });
  const preview = { ...publicationPlanned(terms, plan), projectTitle, hidden };
  if (preview.cost) requireBudget({ ...preview.cost, committedCents: preview.cost.totalCents });
  if (options.dryRun) return preview;
  if (pay) await requireConsent(options, preview);
  if (pay && options.yes) options.onHidden?.(hidden);

  const { batch, outcome } = await atomically(db, async (db) => {
    await lockPublishing(db);
    const rival = await earlierBatch(db, asked);
    if (rival) return { batch: rival, outcome: 'resumed' as const };
    return { batch: await storeBatch(db, plan, terms), outcome: 'published' as const };
  });
  if (isPaid(batch)) await offerListings(await connectBatch(workspace, batch, options));
  // Read again, since a listing that the platform already had brings its own link.
  const published = await batchById(db, batch.id);
  return { ...(await publicationOf(db, published, outcome)), projectTitle, hidden };
}

/** `plan` is what opens now. `allRounds` adds what may follow, and is what the user consents to. */
async function planAll(workspace: Workspace, platform: Platform, options: PublishOptions) {
  const { untilDecided, daily, candidate, baseline, margin } = options;
  if (!untilDecided && [daily, candidate, baseline, margin].every((one) => one === undefined)) {
    const plan = await planBatch(workspace, options);
    return { plan, allRounds: plan, schedule: null };
  }
  const { planSchedule } = await import('../rounds/plan-schedule.ts');
  const { schedule, later, ...plan } = await planSchedule(workspace, platform, options);
  const rounds = [plan, ...later];
  const hits = rounds.flatMap(({ hits }) => hits);
  const times = new Map(rounds.flatMap(({ times }) => [...times]));
  return { plan, allRounds: { ...plan, hits, times }, schedule };
}

/** What is to be bought. */
interface Order {
  readonly access: Access;
  readonly recruitment: Recruitment;
  readonly hits: number;
  readonly raters: number;
  readonly estimatedSeconds: number;
}

/** Undefined on a platform that pays nobody. */
async function payFor(
  workspace: Workspace,
  platform: Platform,
  { access, recruitment, hits, raters, estimatedSeconds: seconds }: Order,
  options: PublishOptions,
) {
  const { budgetCents, rewardCents, yes, dryRun } = options;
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
    : await platform.marketplace.connect(`${access.endpoint}`, options.environment ?? process.env);
  const hit = { platform, raters, seconds };
  const account = market && {
    ...(await market.account(recruitment)),
    cost: market.cost?.bind(market),
  };
  const pay = await priceHit(workspace, hit, options, account);
  return {
    ...pay,
    budgetCents: budgetCents ?? pay.placeCents * hits * raters,
    recruitment: { ...recruitment, project: account?.project?.id ?? recruitment.project },
    projectTitle: account?.project?.title,
  };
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
  // There is no new intent to record, but there may be a new budget.
  await commitFunds(db, batch, options, async () => {});
  await offerListings(await connectBatch(workspace, batch, options));
  return { ...preview, outcome: 'resumed' as const };
}
