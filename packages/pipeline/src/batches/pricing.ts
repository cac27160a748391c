import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { counted, listed, money } from '@dialometer/core/phrases';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { type PaidPlatform, policies } from '@dialometer/crowd/platforms/policy';

const HOUR = 3600;
const INSTRUCTION_SECONDS = 30;
const SECONDS_PER_WORD = 60 / 200;
/** For text without spaces too: a word is taken to be this many bytes of UTF-8. */
const BYTES_PER_WORD = 5.5;
const SECONDS_PER_QUESTION = 5;

/** How long a careful rater needs for a HIT. */
export function secondsFor({ sheets }: HitForm): number {
  return INSTRUCTION_SECONDS + sumOf(sheets, secondsForSheet);
}

export function secondsForSheet(sheet: {
  turns: readonly { text: string }[];
  fields: readonly unknown[];
}): number {
  const words = sumOf(sheet.turns, ({ text }) => Buffer.byteLength(text)) / BYTES_PER_WORD;
  return words * SECONDS_PER_WORD + sheet.fields.length * SECONDS_PER_QUESTION;
}

/** The default reward: the hourly pay that Prolific recommends. */
export function fairReward(platform: PaidPlatform, currency: string, seconds: number): number {
  return Math.ceil((hourlyPay(platform, currency).fair * seconds) / HOUR);
}

export function hourlyCents(rewardCents: number, seconds: number): number {
  return Math.floor((rewardCents * HOUR) / seconds);
}

/** What a payment costs at the platform's list price, for a HIT with this many places. */
export function listPrice(platform: PaidPlatform, cents: number, places: number): number {
  return cents + policies[platform].feeCents(cents, places);
}

/** The least that the platform allows for work of this length. */
export function minimumReward(platform: PaidPlatform, currency: string, seconds: number): number {
  return Math.max(1, Math.ceil((hourlyPay(platform, currency).minimum * seconds) / HOUR));
}

export function requireMinimumPay(
  platform: PaidPlatform,
  currency: string,
  rewardCents: number,
  seconds: number,
): void {
  const least = minimumReward(platform, currency, seconds);
  if (rewardCents >= least) return;
  const amount = (cents: number) => money(cents, currency);
  const offer = `${amount(rewardCents)} for ${counted(seconds / 60, 'minute')}`;
  const message = `${offer} is ${amount(hourlyCents(rewardCents, seconds))} an hour, which is under ${policies[platform].title}’s minimum`;
  throw new DialometerError('refused', message, {
    remedy: `Give --reward ${(least / 100).toFixed(2)} or more, or put fewer dialogs in a HIT.`,
  });
}

function hourlyPay(platform: PaidPlatform, currency: string) {
  const { title, hourlyPay } = policies[platform];
  const pay = hourlyPay[currency];
  if (pay) return pay;
  throw new DialometerError('invalid-input', `${title} does not pay in ${currency}`, {
    remedy: `It pays in ${listed(Object.keys(hourlyPay), 'or')}.`,
  });
}
