import type { Socket } from 'node:net';
import type { PGlite } from '@electric-sql/pglite';
import PQueue from 'p-queue';
import { readRequests } from './requests.ts';

/**
 * Shares PGlite's one backend among clients. A client keeps the backend for a whole request, and
 * for a whole transaction. pglite-socket takes turns by the message instead, which lets one
 * client's parameters be bound to another's statement.
 *
 * Returns a function that serves one client until it leaves.
 */
export function createRelay(backend: PGlite): (socket: Socket) => Promise<void> {
  const turns = new PQueue({ concurrency: 1 });

  return async (socket) => {
    const requests = readRequests(socket);

    async function answer(request: Buffer) {
      const reply: Buffer[] = [];
      await backend.execProtocolRawStream(request, {
        // The bytes are a view of the backend's memory, which it goes on to reuse.
        onRawData: (bytes) => reply.push(Buffer.from(bytes)),
      });
      socket.write(Buffer.concat(reply));
    }

    async function takeTurn(first: Buffer) {
      await answer(first);
      while (backend.isInTransaction()) {
        const next = await requests.next();
        if (next.done) await backend.exec('rollback');
        else await answer(next.value);
      }
    }

    for await (const request of requests) await turns.add(() => takeTurn(request));
  };
}
