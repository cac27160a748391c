import type { Socket } from 'node:net';
import type { PGlite } from '@electric-sql/pglite';
import PQueue from 'p-queue';
import { readRequests } from './requests.ts';

/** Every reply of a working backend ends with this message. */
const READY = 'Z'.charCodeAt(0);
const READY_BYTES = 6;

/**
 * Shares PGlite's one backend among clients. A client keeps the backend for a whole request, and
 * for a whole transaction. pglite-socket takes turns by the message instead, which lets one
 * client's parameters be bound to another's statement.
 *
 * Returns a function that serves one client until it leaves, and rejects if the backend fails.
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
      const bytes = Buffer.concat(reply);
      if (bytes.at(-READY_BYTES) === READY) return void socket.write(bytes);
      // A server would have stopped here, as when the disk is full. PGlite stays, and is unusable.
      await new Promise((sent) => socket.write(bytes, sent));
      throw new Error('The backend has failed');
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
