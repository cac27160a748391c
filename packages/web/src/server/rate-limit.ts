import { increment } from '@dialometer/core/collections';

const WINDOW_MS = 60_000;

/**
 * Returns a function that counts a request against a key, and says whether it is within the limit
 * for this minute. Keys stay in memory only, and are forgotten when the next minute begins.
 */
export function rateLimit(perMinute: number, now: () => Date): (key: string) => boolean {
  const counts = new Map<string, number>();
  let since = 0;
  return (key) => {
    const time = now().getTime();
    if (Math.abs(time - since) >= WINDOW_MS) {
      counts.clear();
      since = time;
    }
    return increment(counts, key) <= perMinute;
  };
}
