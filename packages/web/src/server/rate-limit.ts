import { increment } from '@dialometer/core/collections';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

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

const NEARBY = /^(::ffff:)?(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.|^(::1$|f[cd][\da-f]{2}:)/;

/** For rate limits only: it is never stored or logged. Undefined for a request made in process. */
export function clientAddress(c: Context): string | undefined {
  const peer = (c.env as HttpBindings | undefined)?.incoming.socket.remoteAddress;
  if (peer === undefined || !NEARBY.test(peer)) return peer;
  // A proxy of the user's adds the last entry. Whatever comes before is the client's own claim.
  return c.req.header('x-forwarded-for')?.split(',').at(-1)?.trim() || peer;
}
