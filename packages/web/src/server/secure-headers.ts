import { hash } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

/** What a page may use. Everything else is forbidden. */
interface Allowed {
  /** The exact text of each inline stylesheet and script. */
  readonly styles: readonly string[];
  readonly scripts?: readonly string[];
  readonly audio?: boolean;
}

const SEE_OTHER = 303;

/** Addresses hold secrets and pages hold transcripts, so neither is cached or passed on. */
export function privatePages({ styles, scripts = [], audio }: Allowed): MiddlewareHandler {
  const secure = secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'none'"],
      styleSrc: styles.map(hashSource),
      ...(scripts.length > 0 && { scriptSrc: scripts.map(hashSource), connectSrc: ["'self'"] }),
      ...(audio && { mediaSrc: ["'self'", 'https:', 'http:'] }),
      imgSrc: ['data:'],
      formAction: ["'self'"],
      baseUri: ["'none'"],
      frameAncestors: ["'none'"],
    },
    xFrameOptions: 'DENY',
    // It would bind the user's whole domain, which is for their proxy to decide.
    strictTransportSecurity: false,
    // The policy nearest to the route wins.
    overwrite: false,
  });
  return async (c, next) => {
    await next();
    // It has no content and is never cached, and these headers would take a fifth of a submission's time.
    if (c.res.status === SEE_OTHER) return;
    c.res.headers.set('Cache-Control', 'no-store');
    c.res.headers.set('X-Robots-Tag', 'noindex');
    await secure(c, async () => {});
  };
}

function hashSource(text: string): string {
  return `'sha256-${hash('sha256', text, 'base64')}'`;
}
