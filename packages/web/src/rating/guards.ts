import type { RatingService } from '@dialometer/pipeline/rating/service';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { clientAddress, rateLimit } from '../server/rate-limit.ts';
import { problem } from './page.ts';

export const MAX_BODY_BYTES = 256 * 1024;
/** A rater makes three requests before their work is known, so 400 behind one address can start in a minute. */
export const ARRIVALS_PER_MINUTE = 1200;
export const STEPS_PER_MINUTE = 300;

/** Raters at work each have their own allowance, whatever others at their address do. */
export function guards(service: RatingService): MiddlewareHandler {
  const mayArrive = rateLimit(ARRIVALS_PER_MINUTE, service.now);
  const mayWork = rateLimit(STEPS_PER_MINUTE, service.now);
  const limitBody = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => problem(c, 'tooLarge') });

  function withinLimit(c: Context): boolean {
    const token = c.req.param('token') ?? '';
    const leased = service.cachedWork(token);
    c.set('questionnaire', leased?.questionnaire);
    if (leased) return mayWork(token);
    const address = clientAddress(c);
    return address === undefined || mayArrive(address);
  }

  return async (c, next) => {
    if (!withinLimit(c)) return problem(c, 'tooMany');
    // Node holds a body to its declared length. Counting the bytes needs a stream, which is slow.
    const small = Number(c.req.header('content-length')) <= MAX_BODY_BYTES;
    return small || c.req.method !== 'POST' ? next() : limitBody(c, next);
  };
}
