import type { Context } from 'hono';
import type { StatusCode } from 'hono/utils/http-status';
import { problem } from './page.ts';

const PASSED_ON = ['Content-Type', 'Content-Range', 'Accept-Ranges'];

/**
 * Passes on a recording whose own address would name the system or a customer. The address comes
 * from a log, so no redirect is followed and nothing but sound gets through.
 */
export async function relayRecording(c: Context, address: string): Promise<Response> {
  const range = c.req.header('range');
  const upstream = await fetch(address, {
    headers: range ? { range } : {},
    redirect: 'manual',
    signal: c.req.raw.signal,
  }).catch(() => undefined);
  if (!upstream?.ok || !isSound(upstream)) {
    await upstream?.body?.cancel();
    return problem(c, 'unknown');
  }
  const headers = new Headers();
  for (const name of PASSED_ON) {
    const value = upstream.headers.get(name);
    if (value) headers.set(name, value);
  }
  return c.newResponse(upstream.body, { status: upstream.status as StatusCode, headers });
}

function isSound({ headers, url }: Response): boolean {
  const type = headers.get('content-type') ?? '';
  // Object stores give this type to any file that was uploaded without one.
  return type.endsWith('/octet-stream')
    ? /\.(wav|mp3|m4a|aac|flac|ogg|opus|webm)$/i.test(new URL(url).pathname)
    : /^(audio\/|video\/|application\/ogg)/.test(type);
}
