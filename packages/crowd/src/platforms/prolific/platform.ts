import type { Platform } from '../platform.ts';

export const prolific: Platform = {
  title: 'Prolific',
  api: { endpoint: 'https://api.prolific.com' },
  hourlyPay: { USD: { minimum: 800, fair: 1200 }, GBP: { minimum: 600, fair: 900 } },
  feeCents: (cents) => Math.ceil((cents * 3) / 7),
  mostPlaces: () => Number.POSITIVE_INFINITY,
  failedChecksToWithhold: (estimatedSeconds) => (estimatedSeconds < 5 * 60 ? 1 : 2),
  canAskReturn: true,
  bonusIsRepeatable: false,
  market: async (...access) => (await import('./market.ts')).prolificMarket(...access),
  hostsForm: false,
  reception: async (...access) => (await import('./reception.ts')).prolificReception(...access),
};
