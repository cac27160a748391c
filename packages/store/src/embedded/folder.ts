import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DialometerError } from '@dialometer/core/error';

/** `pg` finds a Unix socket by this name in the folder that it is given as the host. */
export const SOCKET_NAME = '.s.PGSQL.5432';

/** Beside the socket, with the id of the owner's process. */
export const PID_NAME = 'pid';

export function prepareFolder(folder: string): void {
  if (process.platform === 'win32') throw unsupported('Windows', 'WSL');
  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Transcripts must not slip into the user's repository.
  const ignoreFile = join(folder, '.gitignore');
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
  closeSync(openLockFile(folder));
}

/** The file whose lock makes a process the owner of the database in `folder`. */
export function openLockFile(folder: string): number {
  return openSync(join(folder, 'lock'), 'a');
}

/** Loaded late: its native module is not built for every system, and a server needs no lock. */
export async function loadTryLock(): Promise<(descriptor: number) => boolean> {
  try {
    return (await import('fs-native-extensions')).tryLock;
  } catch (cause) {
    throw unsupported('this system', 'macOS or a Linux with glibc (Debian, not Alpine)', cause);
  }
}

function unsupported(system: string, instead: string, cause?: unknown): DialometerError {
  return new DialometerError('storage', `The embedded database does not run on ${system}`, {
    remedy: `Use ${instead}, or set DATABASE_URL to a PostgreSQL server. The demo and rehearsals cannot use a server.`,
    cause,
  });
}

/**
 * A socket path holds about 100 bytes, so it cannot lie in the workspace. It is named after the
 * lock file's inode: every path to one workspace meets at one socket, and a copy never does.
 * TMPDIR is ignored because two commands may not agree on it.
 */
export function socketFolder(folder: string): string {
  const { dev, ino } = statSync(join(folder, 'lock'), { bigint: true });
  return join(privateFolder(), `${dev}-${ino}`);
}

/** The socket accepts any password, so the folder's permissions are its only guard. */
function privateFolder(): string {
  const user = process.getuid?.();
  const path = `/tmp/dialometer-${user}`;
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(path);
  if (uid !== user || mode & 0o077) {
    throw new DialometerError('storage', `${path} is open to other users`, {
      remedy: 'Remove that folder, and the next command makes a private one. Or set DATABASE_URL.',
    });
  }
  return path;
}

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
