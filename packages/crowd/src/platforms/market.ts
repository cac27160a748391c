import type { PayDecision, SubmissionStatus } from '@dialometer/core/submission';
import type { HitForm } from '../form/hit-form.ts';

/**
 * A platform that recruits and pays. An adapter only translates: what was meant and what is done
 * are kept in our own tables. Amounts are in cents, or pence.
 */
export interface Market {
  /** Undefined if the platform does not tell. */
  currency(): Promise<string | undefined>;
  /** What paying `cents` costs this account, with fees and tax. Absent where the list price holds. */
  cost?(cents: number): Promise<number>;
  /** The platform's ids of the listings that exist, by key. */
  find(keys: readonly string[]): Promise<Map<string, string>>;
  /** Not safe to repeat without `find`. `places` says how many raters can take up at once. */
  create(listing: Listing): Promise<{ remoteId: string; places: number }>;
  /** Removes a draft that lost a race. Absent where the platform itself allows only one. */
  discard?(remoteId: string): Promise<void>;
  /** Brings the listing on offer with at least this many places in all. Safe to repeat. */
  offer(remoteId: string, places: number): Promise<void>;
  /** Lets nobody new in, and returns how many are still working. Safe to repeat. */
  stop(remoteId: string): Promise<number>;
  submissions(remoteId: string): Promise<Submission[]>;
  /** Whether it took effect shows in `submissions`, and only there. */
  decide(submission: Pick<Submission, 'id' | 'status'>, decision: PayDecision): Promise<void>;
  /** Pays nothing yet. The function that it returns does. */
  prepareBonus(bonus: Bonus): Promise<() => Promise<void>>;
  /** The amounts of the bonuses that show as paid. */
  bonusesPaid(submission: SubmissionRef): Promise<number[]>;
}

/** What a platform shows to its raters: a HIT on MTurk, a study on Prolific. */
export interface Listing {
  /** Ours, and unique. */
  readonly key: string;
  readonly title: string;
  readonly description: string;
  readonly places: number;
  readonly rewardCents: number;
  readonly estimatedSeconds: number;
  readonly allowedSeconds: number;
  readonly link: string;
  readonly completionCode: string | null;
  /** Earlier listings with the same dialogs, whose raters would find nothing to do here. */
  readonly overlapping: readonly string[];
  /** For a platform that hosts the form itself. */
  form(): Promise<HitForm>;
}

interface SubmissionRef {
  readonly id: string;
  readonly rater: string;
}

/** The platform's record of one rater's attempt. */
export interface Submission extends SubmissionRef {
  readonly status: SubmissionStatus;
  readonly returnRequested: boolean;
  /** It was rejected, and the platform gives its place to nobody else. */
  readonly keepsPlace?: boolean;
  /** From taking the work to handing it in. */
  readonly seconds: number | null;
  readonly submittedAt: Date | null;
  /** The completion code that the rater entered. */
  readonly code?: string | null;
  /** What was posted, on a platform that hosts the form itself. */
  readonly fields?: Record<string, string>;
}

interface Bonus {
  /** Ours, and the same in every attempt. */
  readonly key: string;
  readonly listingId: string;
  readonly submission: SubmissionRef;
  readonly cents: number;
  readonly reason: string;
}
