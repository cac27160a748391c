// The process that owns an embedded database. It starts with the folder's lock in hand, serves
// every command on a Unix socket, and ends when its last client has left.

import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { DialometerError } from '@dialometer/core/error';
import { PID_NAME, SOCKET_NAME, socketFolder } from './folder.ts';
import { openPGlite } from './pglite.ts';
import { createRelay } from './relay.ts';

export type OwnerReport =
  { listening: true } | { listening: false; cause: string; remedy: string | undefined };

async function own(folder: string): Promise<void> {
  const sockets = socketFolder(folder);
  const backend = await openPGlite(join(folder, 'data'));
  const serve = createRelay(backend);
  let clients = 0;

  async function stopIfUnused() {
    if (clients > 0 || !server.listening) return;
    server.close();
    rmSync(sockets, { recursive: true, force: true });
    await backend.close();
    process.exit();
  }

  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    clients++;
    // After a failure, the next command starts a new owner, which recovers from the log.
    await serve(socket).catch(() => process.exit(1));
    clients--;
    await stopIfUnused();
    socket.destroy();
  });

  // A killed owner leaves its socket behind.
  rmSync(sockets, { recursive: true, force: true });
  mkdirSync(sockets, { mode: 0o700 });
  writeFileSync(join(sockets, PID_NAME), `${process.pid}`);
  await once(server.listen(join(sockets, SOCKET_NAME)), 'listening');
  // The command that started this process may end without ever connecting.
  if (process.connected) process.once('disconnect', stopIfUnused);
  else await stopIfUnused();
}

function report(message: OwnerReport): Promise<unknown> {
  return new Promise((sent) => process.send?.(message, sent));
}

try {
  await own(process.argv[2] as string);
  await report({ listening: true });
} catch (error) {
  const remedy = error instanceof DialometerError ? error.remedy : undefined;
  await report({ listening: false, cause: (error as Error).message, remedy });
  process.exit(1);
}
