import type { Recruitment } from '@dialometer/core/recruitment';
import type { HitForm } from '../form/hit-form.ts';
import type { Market } from './market.ts';
import type { Environment } from './secret.ts';

/**
 * Where raters come from. It sends them to our page, with `reception`, or shows them the form
 * itself, with `hostedForm`. With a `marketplace`, it also recruits and pays them.
 */
export interface Platform {
  /** Stored with each batch and rater. */
  readonly name: string;
  readonly title: string;
  readonly marketplace?: Marketplace;
  /** With a marketplace, the batch is one listing, whose freed places go to other raters. */
  reception?(batch: BatchEntry, environment: Environment): Promise<Reception>;
  /** Each HIT is a listing that holds its own form. */
  readonly hostedForm?: HostedForm;
}

export type PaidPlatform = Platform & { readonly marketplace: Marketplace };

export function pays(platform: Platform): platform is PaidPlatform {
  return platform.marketplace !== undefined;
}

/** A platform's published rules, which are known without calling it. */
export interface Marketplace {
  /** The address of its API, or why it has none unless the user names one. */
  readonly api: { readonly endpoint: string } | { readonly closed: string };
  /** In cents an hour, for each currency that the platform pays in. */
  readonly hourlyPay: Readonly<Record<string, { minimum: number; fair: number }>>;
  /** At the list price, for a reward on a HIT with this many places. A bonus counts as one. */
  feeCents(cents: number, places: number): number;
  /** How far the places of a HIT can grow. By default, without limit. */
  mostPlaces?(places: number): number;
  /** How many failed attention checks are a ground for withholding pay. By default, one. */
  failedChecksToWithhold?(estimatedSeconds: number): number;
  /** What it can be asked for when it recruits. By default, nothing. */
  readonly recruitsBy?: readonly (keyof Recruitment)[];
  /** How it wants pay under its minimum made up, if not with a bonus. */
  readonly shortfallRemedy?: string;
  /** How many bonuses one payment can hold. By default, one. */
  readonly bonusesAtOnce?: number;
  readonly canAskReturn?: boolean;
  /** A bonus that is sent again under the same key is still paid once. */
  readonly bonusIsRepeatable?: boolean;
  /** Load the client here: the AWS SDK alone takes longer than most commands. */
  connect(endpoint: string, environment: Environment): Promise<Market>;
}

export interface HostedForm {
  readonly mostBytes: number;
  bytesOf(form: HitForm): Promise<number>;
}

/** What a reception knows of its batch. */
export interface BatchEntry {
  /** The marketplace's API, and its id of the listing once it has one. */
  readonly endpoint: string | null;
  readonly remoteId: string | null;
  /** The query parameter in which a panel names its participant. */
  readonly participantParam: string | null;
  readonly completionCode: string | null;
  /** `{participant}` stands for the rater's id. */
  readonly completionUrl: string | null;
}

/** How raters who work on our own page come in, and where they go afterwards. */
export interface Reception {
  /** Checks the query string of a visit to the batch's link. It may call the platform. */
  admit(query: URLSearchParams): Promise<Admission>;
  /** The submissions whose place the platform has taken back: their work is free again. */
  withdrawn(): Promise<string[]>;
  exit(rater: string | undefined): Exit;
}

export type Admission =
  | {
      readonly admitted: true;
      /** The platform's id of the rater. Without one, the page makes one up. */
      readonly rater?: string;
      /**
       * The platform holds a paid place for this rater, good for one HIT. They get work in any
       * state of the batch and, if none is left, the exit, so that they are paid all the same.
       */
      readonly submissionId?: string;
    }
  /** `reason` is noParticipantId, noPlace or placeEnded, which the page translates, or a sentence. */
  | { readonly admitted: false; readonly reason: string };

/** What a rater who has finished takes back to the platform. */
export interface Exit {
  readonly code?: string;
  readonly url?: string;
}
