import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import pg from 'pg';

export interface Pool {
  connect(): Promise<pg.PoolClient>;
  /** Stops the query that this pool's transaction is running, where it would hold up others. */
  abandonQuery?(): void;
  end(): Promise<void>;
}

/** Of every pool of this thread. */
const clients = new Set<pg.PoolClient>();

export function createPool(config: pg.PoolConfig): pg.Pool {
  // Our counts and sums fit a double, and `pg` would return them as strings.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);

  const pool = new pg.Pool({ ...config, types });
  // A lost connection fails the query that needs it. Unheard, the event would end the process.
  const ignore = () => {};
  return pool
    .on('error', ignore)
    .on('connect', (client) => clients.add(client.on('error', ignore)))
    .on('remove', (client) => clients.delete(client));
}

/**
 * Resolves once the queries that were just made have left this thread. One that is larger than the
 * socket's buffer goes out only while the thread is idle, so computing would keep it from the database.
 */
export async function queriesSent(): Promise<void> {
  await setImmediate();
  const sockets = Array.from(clients, ({ connection }) => connection.stream);
  const sending = sockets.filter(({ writableNeedDrain }) => writableNeedDrain);
  await Promise.allSettled(sending.map((socket) => once(socket, 'drain')));
}
