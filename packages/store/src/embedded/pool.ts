import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DialometerError } from '@dialometer/core/error';
import { createPool, type Pool } from '../pool.ts';
import { PID_NAME, prepareFolder, socketFolder } from './folder.ts';
import { startOwner } from './start-owner.ts';

/** Long enough for another process to create the database or to recover it after a crash. */
const PATIENCE_MS = 120_000;
const RETRY_MS = 15;

/** Connects to the process that owns the database in `path`, and starts one if there is none. */
export function embeddedPool(path: string): Pool {
  const folder = resolve(path);
  prepareFolder(folder);
  // There is one backend, so one connection is enough. While it is open, the owner stays.
  const pool = createPool({
    host: socketFolder(folder),
    port: 5432,
    user: 'postgres',
    database: 'postgres',
    // Whatever is left out here, `pg` takes from PG* variables that are meant for a server.
    ssl: false,
    sslnegotiation: 'postgres',
    options: ' ',
    max: 1,
    idleTimeoutMillis: 0,
    allowExitOnIdle: true,
  });

  let starting: Promise<void> | undefined;

  return {
    async connect() {
      for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
        try {
          return await pool.connect();
        } catch (error) {
          if (pool.ending) throw error;
          starting ??= startOwner(folder).finally(() => {
            starting = undefined;
          });
          await Promise.all([starting, sleep(RETRY_MS)]);
        }
      }
      throw new DialometerError('storage', `Another process holds ${folder} and does not answer`, {
        remedy:
          'Stop the other command. To share data between users or machines, set DATABASE_URL.',
      });
    },

    // PGlite cannot be interrupted, and would keep everyone waiting. Commits are safe on disk.
    abandonQuery() {
      process.kill(Number(readFileSync(join(socketFolder(folder), PID_NAME), 'utf8')), 'SIGKILL');
    },

    // The owner hangs up on its last client only after it has shut down, so that the folder is
    // at rest, and safe to copy, when the last command returns.
    async end() {
      const hungUp = pool.totalCount > 0 && once(pool, 'remove');
      // An idle connection does not keep the process alive, but this wait has to.
      const keepAlive = setInterval(() => {}, PATIENCE_MS);
      await Promise.allSettled([pool.end(), hungUp]);
      clearInterval(keepAlive);
    },
  };
}
