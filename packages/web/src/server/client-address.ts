import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

const NEARBY = /^(::ffff:)?(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.|^(::1$|f[cd][\da-f]{2}:)/;

/** For rate limits only: it is never stored or logged. Undefined for a request made in process. */
export function clientAddress(c: Context): string | undefined {
  const peer = (c.env as HttpBindings | undefined)?.incoming.socket.remoteAddress;
  if (peer === undefined || !NEARBY.test(peer)) return peer;
  // A proxy of the user's adds the last entry. Whatever comes before is the client's own claim.
  return c.req.header('x-forwarded-for')?.split(',').at(-1)?.trim() || peer;
}
