import { createHmac, timingSafeEqual } from 'node:crypto';
import { DialometerError } from '@dialometer/core/error';
import { digestOf, newSecret } from '@dialometer/pipeline/rating/secrets';
import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';

const SECRET_VARIABLE = 'DIALOMETER_DASHBOARD_SECRET';
const SHORTEST_SECRET = 20;

/** A new one at each start, unless the owner keeps one in the environment. */
export function dashboardSecret(given = process.env[SECRET_VARIABLE]): string {
  if (!given) return newSecret();
  if (given.length >= SHORTEST_SECRET) return given;
  throw new DialometerError('refused', `${SECRET_VARIABLE} is short enough to be guessed`, {
    remedy: `Give it ${SHORTEST_SECRET} random characters or more, or unset it to get a new secret at each start.`,
  });
}

export interface Access {
  /** By the secret in the address, which sets a cookie, or by that cookie. */
  admits(c: Context): boolean;
  /** Goes into each form. Another site can make the browser send the cookie, but cannot read this. */
  readonly formToken: string;
  isFormToken(given: unknown): boolean;
}

export function accessBy(secret: string): Access {
  const derived = (purpose: string) =>
    createHmac('sha256', secret).update(purpose).digest('base64url');
  // Browsers share cookies among the ports of a host, where other workspaces may be served.
  const cookieName = `dialometer-${derived('name').slice(0, 8)}`;
  const pass = derived('cookie');
  const formToken = derived('form');
  return {
    formToken,
    isFormToken: (given) => matches(given, formToken),
    admits(c) {
      if (!matches(c.req.query('key'), secret)) return matches(getCookie(c, cookieName), pass);
      // Without a Path, the cookie keeps to the dashboard's folder, whatever prefix a proxy adds.
      const secure = c.req.header('x-forwarded-proto')?.startsWith('https') ? '; Secure' : '';
      c.header('Set-Cookie', `${cookieName}=${pass}; HttpOnly; SameSite=Lax${secure}`);
      return true;
    },
  };
}

function matches(given: unknown, expected: string): boolean {
  const digest = (text: string) => Buffer.from(digestOf(text));
  return typeof given === 'string' && timingSafeEqual(digest(given), digest(expected));
}
