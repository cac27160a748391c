import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Call {
  /** From 1. */
  readonly number: number;
  /** Such as "CreateHIT" or "POST /studies/:id/transition/". */
  readonly name: string;
}

export type Fault =
  | 'throttle'
  /** The connection breaks before the call takes effect, or after. */
  | 'drop-request'
  | 'drop-reply'
  /** The call takes effect and is answered with a 500. */
  | 'garble-reply';

export interface StandInOptions {
  /** Faster callers are throttled. */
  readonly callsPerSecond?: number;
  readonly balanceCents?: number;
}

/** A platform's API on a loopback port. Its state is in memory, and nobody is really paid. */
export interface StandIn {
  readonly endpoint: string;
  /** The fake secrets that it accepts. */
  readonly environment: Readonly<Record<string, string>>;
  readonly calls: Call[];
  /** Set this to make calls fail. */
  faults: (call: Call) => Fault | undefined;
  close(): Promise<void>;
}

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: string;
}

export interface Reply {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: unknown;
}

/** Thrown by an operation to answer with an error. */
export class ErrorReply extends Error {
  constructor(readonly reply: Reply) {
    super(JSON.stringify(reply.body));
  }
}

export interface Protocol {
  readonly contentType: string;
  readonly environment: StandIn['environment'];
  readonly throttled: Reply;
  readonly broken: Reply;
  nameOf(request: Request): string;
  answer(request: Request): Reply | Promise<Reply>;
}

export async function serveStandIn(protocol: Protocol, options: StandInOptions): Promise<StandIn> {
  const admits = tokenBucket(options.callsPerSecond ?? 200);

  async function replyTo(request: Request): Promise<Reply | undefined> {
    const call = { number: standIn.calls.length + 1, name: protocol.nameOf(request) };
    standIn.calls.push(call);
    const fault = standIn.faults(call);
    if (fault === 'drop-request') return undefined;
    if (fault === 'throttle' || !admits()) return protocol.throttled;
    const reply = await answer(protocol, request);
    if (fault === 'drop-reply') return undefined;
    return fault === 'garble-reply' ? protocol.broken : reply;
  }

  const server = createServer(async (incoming, outgoing) => {
    const { method = '', url = '', headers } = incoming;
    const body = await text(incoming).catch(() => undefined);
    const reply =
      body !== undefined &&
      (await replyTo({ method, url: new URL(url, standIn.endpoint), headers, body }));
    if (!reply) return void outgoing.destroy();
    outgoing.writeHead(reply.status, { 'content-type': protocol.contentType, ...reply.headers });
    outgoing.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const standIn: StandIn = {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    environment: protocol.environment,
    calls: [],
    faults: () => undefined,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return standIn;
}

async function answer(protocol: Protocol, request: Request): Promise<Reply> {
  try {
    return await protocol.answer(request);
  } catch (error) {
    return error instanceof ErrorReply ? error.reply : protocol.broken;
  }
}

function tokenBucket(perSecond: number): () => boolean {
  let tokens = perSecond;
  let filledAt = performance.now();
  return () => {
    const now = performance.now();
    tokens = Math.min(perSecond, tokens + ((now - filledAt) / 1000) * perSecond);
    filledAt = now;
    return tokens >= 1 && tokens-- > 0;
  };
}
