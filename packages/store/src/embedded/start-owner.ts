import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { DialometerError } from '@dialometer/core/error';
import { builtProgram, packageRoot } from '@dialometer/core/installation';
import { loadTryLock, openLockFile, prepareFolder } from './folder.ts';
import type { OwnerReport } from './owner.ts';

/** V8 would spend a short command's time optimising code that PostgreSQL runs only as it starts. */
const LATE_OPTIMISATION = '--wasm-tiering-budget=30000000';

/** Resolves once a new owner listens, or at once if another process holds the lock. */
export async function startOwner(folder: string): Promise<void> {
  const owner = await forkOwner(folder);
  if (!owner) return;
  owner.channel?.ref();
  const [report] = (await Promise.race([once(owner, 'message'), once(owner, 'disconnect')])) as [
    OwnerReport?,
  ];
  owner.channel?.unref();
  if (report?.listening) return;
  throw new DialometerError(
    'storage',
    `The embedded database in ${folder} did not start: ${report?.cause ?? 'its process ended'}`,
    {
      remedy:
        report?.remedy ?? 'Check that the disk has room and that you may write to the folder.',
    },
  );
}

/** Starts the process that will own the database, unless another holds the lock. */
export async function forkOwner(folder: string): Promise<ChildProcess | undefined> {
  prepareFolder(folder);
  const tryLock = await loadTryLock();
  const lock = openLockFile(folder);
  try {
    if (!tryLock(lock)) return undefined;
    // The owner inherits the lock, and the kernel frees it however that process ends. It is
    // detached because other commands may still need it when this one is interrupted.
    const owner = fork(builtProgram('database-owner'), [folder], {
      execArgv: [LATE_OPTIMISATION],
      cwd: packageRoot,
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc', lock],
    });
    owner.unref();
    owner.channel?.unref();
    return owner;
  } finally {
    closeSync(lock);
  }
}
