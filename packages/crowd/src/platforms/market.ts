import type { Recruitment } from '@dialometer/core/recruitment';
import type { PayDecision, SubmissionStatus } from '@dialometer/core/submission';
import type { HitForm } from '../form/hit-form.ts';

/**
 * A platform that recruits and pays. An adapter only translates: what was meant and what is done
 * are kept in our own tables. Amounts are in cents, or pence.
 */
export interface Market {
  /** The account that would pay. It throws if the platform cannot recruit like this. */
  account(recruitment: Recruitment): Promise<Account>;
  /** What paying `cents` costs this account, with fees and tax. Absent where the list price holds. */
  cost?(cents: number): Promise<number>;
  /** The listings that exist, by key. */
  find(keys: readonly string[]): Promise<Map<string, FoundListing>>;
  /** Not safe to repeat without `find`. `places` says how many raters can take up at once. */
  create(listing: Listing): Promise<{ remoteId: string; places: number }>;
  /** Removes a draft that lost a race. Absent where the platform itself allows only one. */
  discard?(remoteId: string): Promise<void>;
  /** Brings the listing on offer with at least this many places in all. Safe to repeat. */
  offer(remoteId: string, places: number): Promise<void>;
  /** Lets nobody new in, and returns how many are still working. Safe to repeat. */
  stop(remoteId: string): Promise<number>;
  read(remoteId: string): Promise<ListingState>;
  /** Whether it took effect shows in `read`, and only there. */
  decide(submission: Pick<Submission, 'id' | 'status'>, decision: PayDecision): Promise<void>;
  /** Pays for work that awaits review, in bulk. It may take a while to show. */
  approveAll?(submissionIds: readonly string[]): Promise<void>;
  /** Pays nothing yet. The function that it returns does, and is given the time that we record. */
  prepareBonuses(
    listing: { key: string; remoteId: string },
    bonuses: readonly Bonus[],
  ): Promise<(sentAt: Date) => Promise<void>>;
}

export interface Account {
  /** Undefined if the platform does not tell. */
  readonly currency?: string;
  readonly project?: { readonly id: string; readonly title: string };
}

export interface FoundListing {
  readonly remoteId: string;
  /** As the listing was given them, if it sends raters to our page. */
  readonly link?: string;
  readonly completionCode?: string;
}

/** The platform's books on one listing. They outrank ours, which may come from a backup. */
export interface ListingState {
  readonly submissions: readonly Submission[];
  /** In all, for a listing that is the whole batch. */
  readonly places?: number;
  /** It has free places and recruits nobody: because it was full once, or it was stopped there. */
  readonly idle?: 'was-full' | 'stopped';
  /** Whether it pays under the minimum, where the platform says. */
  readonly underpaying?: boolean;
  /** The last `sentAt` of a bonus, where those take a while to show. */
  readonly bonusSentAt?: Date;
}

/** What a platform shows to its raters: a HIT on MTurk, a study on Prolific. */
export interface Listing {
  /** Ours, and the same whenever the same work is asked for. */
  readonly key: string;
  readonly title: string;
  readonly description: string;
  readonly places: number;
  readonly rewardCents: number;
  readonly estimatedSeconds: number;
  readonly allowedSeconds: number;
  readonly recruitment: Recruitment;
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
  /** Those that show as paid. */
  readonly bonuses: readonly { cents: number; reason?: string }[];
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
  readonly submission: SubmissionRef;
  readonly cents: number;
  readonly reason: string;
}
