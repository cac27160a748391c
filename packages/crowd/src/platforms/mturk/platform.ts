import type { Platform } from '../platform.ts';

export const mturk: Platform = {
  title: 'MTurk',
  api: { closed: 'Amazon closed Mechanical Turk on 2026-09-30' },
  hourlyPay: { USD: { minimum: 0, fair: 1200 } },
  feeCents: (cents, places) => Math.ceil((cents * (places < 10 ? 20 : 40)) / 100),
  mostPlaces: (places) => (places < 10 ? 9 : Number.POSITIVE_INFINITY),
  failedChecksToWithhold: () => 1,
  canAskReturn: false,
  bonusIsRepeatable: true,
  market: async (...access) => (await import('./market.ts')).mturkMarket(...access),
  hostsForm: true,
  mostFormBytes: 65_535,
  async bytesOf(form) {
    const { questionOf } = await import('./form.ts');
    return Buffer.byteLength(questionOf(form));
  },
};
