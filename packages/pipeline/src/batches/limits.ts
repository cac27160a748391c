export const DEFAULT_DIALOGS_PER_HIT = 5;
export const DEFAULT_RATERS = 3;

export const MOST_DIALOGS_IN_BATCH = 100_000;
export const MOST_DIALOGS_IN_HIT = 100;
export const MOST_RATERS = 1000;
export const MOST_CENTS = 100_000_000;
export const MOST_MINUTES = 7 * 24 * 60;
