import { closeSync, existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DialometerError } from '@dialometer/core/error';
import { loadTryLock, openLockFile } from './folder.ts';

/** The owner of a killed command finishes starting before it notices, and then ends. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 50;

/** Deletes an embedded database, but never from under a process that is writing to it. */
export async function removeDatabase(folder: string, patienceMs = PATIENCE_MS): Promise<void> {
  if (!existsSync(folder)) return;
  const tryLock = await loadTryLock();
  const lock = openLockFile(folder);
  try {
    for (let waited = 0; !tryLock(lock); waited += RETRY_MS) {
      if (waited >= patienceMs) {
        throw new DialometerError('conflict', `Another command is using ${folder}`, {
          remedy: 'Stop it, as with Ctrl-C where serve is running, and run this one again.',
        });
      }
      await sleep(RETRY_MS);
    }
    rmSync(folder, { recursive: true });
  } finally {
    closeSync(lock);
  }
}
