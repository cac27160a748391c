import type { PaidPlatform } from '../platform.ts';

export const mturk: PaidPlatform = {
  name: 'mturk',
  title: 'MTurk',
  marketplace: {
    api: { closed: 'Amazon closed Mechanical Turk on 2026-09-30' },
    hourlyPay: { USD: { minimum: 0, fair: 1200 } },
    // MTurk doubles its fee for HITs with ten places or more, so a smaller HIT cannot grow to ten.
    feeCents: (cents, places) => Math.ceil((cents * (places < 10 ? 20 : 40)) / 100),
    mostPlaces: (places) => (places < 10 ? 9 : Number.POSITIVE_INFINITY),
    recruitsBy: ['approvalRate'],
    bonusIsRepeatable: true,
    connect: async (...access) => (await import('./market.ts')).mturkMarket(...access),
  },
  hostedForm: {
    mostBytes: 65_535,
    bytesOf: async (form) => Buffer.byteLength((await import('./form.ts')).questionOf(form)),
  },
};
