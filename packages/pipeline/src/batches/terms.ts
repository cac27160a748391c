import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { counted, money } from '@dialometer/core/phrases';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { mturkForm } from '@dialometer/crowd/form/mturk-form';
import type { Market } from '@dialometer/crowd/platforms/market';
import { htmlQuestion, QUESTION_BYTES } from '@dialometer/crowd/platforms/mturk/documents';
import type { PaidPlatform, PlatformName } from '@dialometer/crowd/platforms/policy';
import type { HitDialog } from '@dialometer/store/batches/hits';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { hitForms } from '../rating/hit-forms.ts';
import type { Workspace } from '../workspace.ts';
import type { BatchPlan } from './plan.ts';
import { fairReward, hourlyCents, listPrice, requireMinimumPay, secondsFor } from './pricing.ts';

export interface TermsOptions {
  /** How long a HIT takes. By default this is estimated from its length. */
  readonly minutes?: number;
  /** The minutes for which a rater may hold a HIT. */
  readonly timeLimit?: number;
  /** For one HIT. */
  readonly rewardCents?: number;
  /** Checked against the account's own. A dry run, which asks nobody, assumes USD without it. */
  readonly currency?: string;
}

export interface Timing {
  /** In whole minutes, as Prolific takes it. */
  readonly estimatedSeconds: number;
  readonly allowedSeconds: number;
}

const LEAST_DEFAULT_LIMIT_MINUTES = 30;
/** A few hundred HITs tell how long one takes. */
const TIMED_HITS = 200;
/** Under this, a platform without a minimum still gets a warning. */
const LOW_HOURLY_CENTS = 800;

/** Reads the HITs as raters will see them, and refuses any that the platform would. */
export async function timeHits(
  workspace: Workspace,
  { corpus, questionnaire, hits }: BatchPlan,
  platform: PlatformName,
  options: TermsOptions,
): Promise<Timing> {
  const formOf = await hitForms(workspace, corpus.id, questionnaire);
  const read = platform === 'mturk' ? hits : hits.slice(0, TIMED_HITS);
  const lengths: number[] = [];
  for (const hit of read) {
    const form = await formOf(hit);
    if (platform === 'mturk') await requireFit(workspace, hit, form);
    workspace.reporter.progress('Reading HITs', lengths.push(secondsFor(form)), read.length);
  }
  const { minutes = Math.ceil(sumOf(lengths, Number) / lengths.length / 60) } = options;
  const longest = lengths.reduce((most, seconds) => Math.max(most, seconds / 60), minutes);
  const { timeLimit = Math.max(LEAST_DEFAULT_LIMIT_MINUTES, Math.ceil(4 * longest)) } = options;
  const leastLimit = Math.ceil(2 + 2 * minutes + 2 * Math.sqrt(minutes));
  if (platform !== 'direct' && timeLimit < leastLimit) {
    const message = `The time limit is too tight for ${counted(minutes, 'minute')} of paid work`;
    const remedy = `Give --time-limit ${leastLimit} or more.`;
    throw new DialometerError('refused', message, { remedy });
  }
  return { estimatedSeconds: minutes * 60, allowedSeconds: timeLimit * 60 };
}

async function requireFit({ db }: Workspace, hit: readonly HitDialog[], form: HitForm) {
  const bytesOf = (shown: HitForm) => Buffer.byteLength(htmlQuestion(mturkForm(shown)));
  const bytes = bytesOf(form);
  if (bytes <= QUESTION_BYTES) return;
  const alone = form.sheets.map((sheet) => bytesOf({ ...form, sheets: [sheet] }));
  const largest = Math.max(...alone);
  const [dialog] = await dialogsByRowId(db, [hit[alone.indexOf(largest)]?.dialogId ?? 0]);
  const message = `The HIT with dialog "${dialog?.id}" takes ${counted(bytes, 'byte')}, and MTurk allows ${QUESTION_BYTES.toLocaleString('en-US')}`;
  throw new DialometerError('refused', message, {
    remedy:
      largest > QUESTION_BYTES
        ? 'Nothing was published. That dialog is too long even alone: use prolific or direct.'
        : 'Nothing was published. Lower --dialogs-per-hit.',
  });
}

/** The price of one place. */
export interface Pay {
  readonly currency: string;
  readonly rewardCents: number;
  /** The reward with its fee. */
  readonly placeCents: number;
}

/** Without a market to ask, the fee is the list price. */
export async function priceHit(
  { reporter }: Workspace,
  hit: { platform: PaidPlatform; raters: number; seconds: number },
  options: TermsOptions,
  market: Market | undefined,
): Promise<Pay> {
  const { platform, raters, seconds } = hit;
  const currency = (await market?.currency()) ?? options.currency ?? 'USD';
  if (currency !== (options.currency ?? currency)) {
    throw new DialometerError('conflict', `The account pays in ${currency}`, {
      remedy: `Give the reward and the budget in ${currency}, and leave out --currency.`,
    });
  }
  const { rewardCents = fairReward(platform, currency, seconds) } = options;
  requireMinimumPay(platform, currency, rewardCents, seconds);
  const hourly = hourlyCents(rewardCents, seconds);
  if (platform === 'mturk' && hourly < LOW_HOURLY_CENTS) {
    reporter.warn(`This pays only about ${money(hourly, currency)} an hour.`);
  }
  const placeCents =
    (await market?.cost?.(rewardCents)) ?? listPrice(platform, rewardCents, raters);
  return { currency, rewardCents, placeCents };
}
