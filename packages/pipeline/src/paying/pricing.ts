import { advice, option } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { counted, listed, money } from '@dialometer/core/phrases';
import { type Reporter, warn } from '@dialometer/core/reporter';
import { HOUR_SECONDS } from '@dialometer/core/time';
import type { Account, Market } from '@dialometer/crowd/platforms/market';
import type { PaidPlatform } from '@dialometer/crowd/platforms/platform';
import type { Workspace } from '../workspace/workspace.ts';

/** Where a platform has no minimum, pay under this share of the fair rate gets a warning. */
const LOW_PAY = 2 / 3;

export interface PriceOptions {
  /** For one HIT. */
  readonly rewardCents?: number;
  /** Checked against the account's own. Where that is not known, the default is USD. */
  readonly currency?: string;
}

/** Of one place. */
interface Price {
  readonly currency: string;
  readonly rewardCents: number;
  /** The reward with its fee. */
  readonly placeCents: number;
}

/** Without an account to ask, the fee is the list price. */
export async function priceHit(
  { reporter }: Workspace,
  hit: { platform: PaidPlatform; raters: number; seconds: number },
  options: PriceOptions,
  account?: Account & Pick<Market, 'cost'>,
): Promise<Price> {
  const { platform, raters, seconds } = hit;
  const currency = currencyOf(account, options.currency, reporter);
  const { fair } = hourlyPay(platform, currency);
  const { rewardCents = Math.ceil((fair * seconds) / HOUR_SECONDS) } = options;
  requireMinimumPay(platform, currency, rewardCents, seconds);
  const hourly = hourlyCents(rewardCents, seconds);
  if (hourly < fair * LOW_PAY) {
    reporter.warn(`This pays only about ${money(hourly, currency)} an hour.`);
  }
  const placeCents =
    (await account?.cost?.(rewardCents)) ?? listPrice(platform, rewardCents, raters);
  return { currency, rewardCents, placeCents };
}

function currencyOf(account: Account | undefined, given: string | undefined, reporter: Reporter) {
  const known = account?.currency;
  if (known && given && known !== given) {
    throw new DialometerError('conflict', `The account pays in ${known}`, {
      remedy: advice`Give the reward and the budget in ${known}, and leave out ${option('currency')}.`,
    });
  }
  if (account && !known && !given) {
    warn(
      reporter,
      advice`The platform does not name the account’s currency. Unless it is USD, give ${option('currency')}.`,
    );
  }
  return known ?? given ?? 'USD';
}

export function hourlyCents(rewardCents: number, seconds: number): number {
  return Math.floor((rewardCents * HOUR_SECONDS) / seconds);
}

/** What a payment costs at the platform's list price, for a HIT with this many places. */
export function listPrice(platform: PaidPlatform, cents: number, places: number): number {
  return cents + platform.marketplace.feeCents(cents, places);
}

/** The least that the platform allows for work of this length. */
export function minimumReward(platform: PaidPlatform, currency: string, seconds: number): number {
  return Math.max(1, Math.ceil((hourlyPay(platform, currency).minimum * seconds) / HOUR_SECONDS));
}

function requireMinimumPay(
  platform: PaidPlatform,
  currency: string,
  rewardCents: number,
  seconds: number,
): void {
  const least = minimumReward(platform, currency, seconds);
  if (rewardCents >= least) return;
  const amount = (cents: number) => money(cents, currency);
  const offer = `${amount(rewardCents)} for ${counted(seconds / 60, 'minute')}`;
  const message = `${offer} is ${amount(hourlyCents(rewardCents, seconds))} an hour, which is under ${platform.title}’s minimum`;
  throw new DialometerError('refused', message, {
    remedy: advice`Give ${option('rewardCents', least)} or more, or put fewer dialogs in a HIT.`,
  });
}

function hourlyPay({ title, marketplace: { hourlyPay } }: PaidPlatform, currency: string) {
  const pay = hourlyPay[currency];
  if (pay) return pay;
  throw invalid(
    `${title} does not pay in ${currency}`,
    `It pays in ${listed(Object.keys(hourlyPay), 'or')}.`,
  );
}
