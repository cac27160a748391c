import type { PaidPlatform } from '../platform.ts';

export const prolific: PaidPlatform = {
  name: 'prolific',
  title: 'Prolific',
  marketplace: {
    api: { endpoint: 'https://api.prolific.com' },
    hourlyPay: { USD: { minimum: 800, fair: 1200 }, GBP: { minimum: 600, fair: 900 } },
    // The corporate fee of 42.8%, which is 30% of the total.
    feeCents: (cents) => Math.ceil((cents * 3) / 7),
    // Prolific allows a rejection for one failed check only in studies of under five minutes.
    failedChecksToWithhold: (estimatedSeconds) => (estimatedSeconds < 5 * 60 ? 1 : 2),
    recruitsBy: ['fluentIn', 'countries', 'approvalRate', 'contentWarning', 'project'],
    shortfallRemedy:
      'Prolific asks for an adjustment payment, which you make on the study’s page there.',
    bonusesAtOnce: 200,
    canAskReturn: true,
    connect: async (...access) => (await import('./market.ts')).prolificMarket(...access),
  },
  reception: async (...access) => (await import('./reception.ts')).prolificReception(...access),
};
