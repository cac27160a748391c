import { invalid } from '@dialometer/core/error';

export const DEFAULT_DIALOGS_PER_HIT = 5;
export const DEFAULT_RATERS = 3;

export const MOST_DIALOGS_IN_BATCH = 100_000;
export const MOST_CENTS = 100_000_000;

const WEEK_MINUTES = 7 * 24 * 60;

/** The options that are whole numbers, each with its least and its most. */
export const ranges = {
  sample: [1, MOST_DIALOGS_IN_BATCH],
  daily: [1, 1000],
  dialogsPerHit: [1, 100],
  gold: [0, 100],
  checks: [0, 100],
  raters: [1, 1000],
  approvalRate: [0, 100],
  minutes: [1, WEEK_MINUTES],
  timeLimit: [1, WEEK_MINUTES],
  rewardCents: [1, MOST_CENTS],
  budgetCents: [1, MOST_CENTS],
  cents: [1, MOST_CENTS],
} as const;

/** For callers of the library, where 1.5 may well be meant as dollars. */
export function checkRanges(options: { readonly [Name in keyof typeof ranges]?: number }): void {
  for (const [name, [least, most]] of Object.entries(ranges)) {
    const value = options[name as keyof typeof ranges];
    if (value === undefined || (Number.isInteger(value) && value >= least && value <= most))
      continue;
    throw invalid(`${name} cannot be ${value}`, `Give a whole number from ${least} to ${most}.`);
  }
}
