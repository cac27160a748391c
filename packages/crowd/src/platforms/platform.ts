import type { HitForm } from '../form/hit-form.ts';
import type { Market } from './market.ts';
import type { Reception } from './reception.ts';
import type { Environment } from './secret.ts';

/**
 * A platform that recruits and pays. Its published rules are known without calling it. The code
 * that calls it is loaded on first use: the AWS SDK alone takes longer than most commands.
 */
export type Platform = Rules & (SendsRaters | HostsForm);

interface Rules {
  readonly title: string;
  /** The address of its API, or why it has none unless the user names one. */
  readonly api: { readonly endpoint: string } | { readonly closed: string };
  /** In cents an hour, for each currency that the platform pays in. */
  readonly hourlyPay: Readonly<Record<string, { minimum: number; fair: number }>>;
  /** At the list price, for a reward on a HIT with this many places. A bonus counts as one. */
  feeCents(cents: number, places: number): number;
  /** How far the places of a HIT can grow. */
  mostPlaces(places: number): number;
  /** How many failed attention checks are a ground for withholding pay. */
  failedChecksToWithhold(estimatedSeconds: number): number;
  readonly canAskReturn: boolean;
  /** A bonus that is sent again under the same key is still paid once. */
  readonly bonusIsRepeatable: boolean;
  market(endpoint: string, environment: Environment): Promise<Market>;
}

/** The batch is one listing, which sends raters to our page and refills its places by itself. */
interface SendsRaters {
  readonly hostsForm: false;
  reception(listing: BatchListing, environment: Environment): Promise<Reception>;
}

/** Each HIT is a listing that holds its own form. */
export interface HostsForm {
  readonly hostsForm: true;
  readonly mostFormBytes: number;
  bytesOf(form: HitForm): Promise<number>;
}

export interface BatchListing {
  readonly endpoint: string;
  /** Null until the platform has it. */
  readonly remoteId: string | null;
  readonly completionCode: string;
}
