import { closeSync } from 'node:fs';
import { packageRoot } from '@dialometer/core/installation';
import { loadTryLock, openLockFile, prepareFolder } from '@dialometer/store/embedded/folder';
import { reusedProcesses } from './reused-processes.ts';

const runOwner = reusedProcesses('database-owner', ['--wasm-tiering-budget=30000000']);

/** As `startOwner`, but in a reused process, for which this one holds the folder's lock. */
export async function startReusedOwner(folder: string): Promise<void> {
  prepareFolder(folder);
  const lock = openLockFile(folder);
  if (!(await loadTryLock())(lock)) throw new Error(`${folder} has an owner already`);
  await new Promise((reported) => {
    runOwner({ args: [folder], cwd: packageRoot, env: process.env }, reported)
      .then(reported)
      .then(() => closeSync(lock));
  });
}
