import { createHash } from 'node:crypto';

/** What a page may use. Everything else is forbidden. */
export interface Allowed {
  /** The exact text of each inline stylesheet and script. */
  readonly styles: readonly string[];
  readonly scripts?: readonly string[];
  readonly audio?: boolean;
}

/** Addresses hold secrets and pages hold transcripts, so neither is cached or passed on. */
export function securityHeaders({ styles, scripts = [], audio }: Allowed): Record<string, string> {
  const policy = [
    "default-src 'none'",
    `style-src ${hashesOf(styles)}`,
    `script-src ${hashesOf(scripts)}`,
    'img-src data:',
    ...(audio ? ["media-src 'self' https: http:"] : []),
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    'Content-Security-Policy': policy.join('; '),
    'Cache-Control': 'no-store',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
    'X-Frame-Options': 'DENY',
    'X-Robots-Tag': 'noindex',
  };
}

function hashesOf(texts: readonly string[]): string {
  const hashes = texts.map((text) => createHash('sha256').update(text).digest('base64'));
  return hashes.map((hash) => `'sha256-${hash}'`).join(' ') || "'none'";
}
