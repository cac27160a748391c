/** Where one rater's attempt stands on a paid platform. */
export type SubmissionStatus =
  'working' | 'submitted' | 'approved' | 'rejected' | 'returned' | 'timed-out' | 'unknown';

/** Why pay may be withheld. Disagreeing with other raters or with gold answers is no ground. */
export const GROUNDS = ['failed-checks', 'no-work', 'too-fast', 'low-effort'] as const;

export type Ground = (typeof GROUNDS)[number];

export type PayDecision =
  | { readonly action: 'pay' }
  /** `message` tells the rater why. */
  | { readonly action: 'reject' | 'ask-return'; readonly ground: Ground; readonly message: string };
