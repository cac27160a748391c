export const platformNames = ['direct', 'prolific', 'mturk'] as const;

export type PlatformName = (typeof platformNames)[number];
export type PaidPlatform = Exclude<PlatformName, 'direct'>;

/** A platform's published rules, which are known without calling it. */
export interface Policy {
  readonly title: string;
  /** Each HIT is a listing and holds its own form. Otherwise one listing leads to our page. */
  readonly hostsForm: boolean;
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
}

export const policies: Record<PaidPlatform, Policy> = {
  prolific: {
    title: 'Prolific',
    hostsForm: false,
    hourlyPay: { USD: { minimum: 800, fair: 1200 }, GBP: { minimum: 600, fair: 900 } },
    feeCents: (cents) => Math.ceil((cents * 3) / 7),
    mostPlaces: () => Number.POSITIVE_INFINITY,
    failedChecksToWithhold: (estimatedSeconds) => (estimatedSeconds < 5 * 60 ? 1 : 2),
    canAskReturn: true,
    bonusIsRepeatable: false,
  },
  mturk: {
    title: 'MTurk',
    hostsForm: true,
    hourlyPay: { USD: { minimum: 0, fair: 1200 } },
    feeCents: (cents, places) => Math.ceil((cents * (places < 10 ? 20 : 40)) / 100),
    mostPlaces: (places) => (places < 10 ? 9 : Number.POSITIVE_INFINITY),
    failedChecksToWithhold: () => 1,
    canAskReturn: false,
    bonusIsRepeatable: true,
  },
};
