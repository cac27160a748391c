import { on } from 'node:events';
import type { Socket } from 'node:net';
import type { PGlite } from '@electric-sql/pglite';
import PQueue from 'p-queue';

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

// https://www.postgresql.org/docs/current/protocol-message-formats.html
const STARTUP = 0;
const QUERY = 'Q'.charCodeAt(0);
const SYNC = 'S'.charCodeAt(0);
const HEADER_BYTES = 5;

/**
 * Yields a client's messages in the groups that the backend answers as one: the start-up message,
 * a simple query, or an extended query up to its Sync. What a killed client left unfinished is
 * never yielded.
 */
async function* readRequests(socket: Socket): AsyncGenerator<Buffer, void> {
  let request: Buffer[] = [];
  let unread: Buffer[] = [];
  let unreadBytes = 0;
  let needed = HEADER_BYTES;

  for await (const chunk of chunksOf(socket)) {
    unread.push(chunk);
    unreadBytes += chunk.length;
    if (unreadBytes < needed) continue;

    let bytes: Buffer = Buffer.concat(unread);
    for (needed = sizeOfNext(bytes); bytes.length >= needed; needed = sizeOfNext(bytes)) {
      const [type] = bytes;
      request.push(bytes.subarray(0, needed));
      bytes = bytes.subarray(needed);
      if (type === STARTUP || type === QUERY || type === SYNC) {
        yield Buffer.concat(request);
        request = [];
      }
    }
    unread = [bytes];
    unreadBytes = bytes.length;
  }
}

/** The start-up message has no type byte: it begins with the high byte of its length. */
function sizeOfNext(bytes: Buffer): number {
  if (bytes.length < HEADER_BYTES) return HEADER_BYTES;
  return bytes[0] === STARTUP ? bytes.readUInt32BE(0) : 1 + bytes.readUInt32BE(1);
}

/** Iterating the socket itself would close it at the end, which is the owner's decision. */
async function* chunksOf(socket: Socket): AsyncGenerator<Buffer> {
  socket.on('error', () => {});
  try {
    for await (const [chunk] of on(socket, 'data', { close: ['end', 'close'] })) yield chunk;
  } catch {
    // A broken connection is a client that has left.
  }
}
