import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';

type Chunk = string | Uint8Array;
type FileContent = Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;

/** These may lead to a plain file, which a shell has opened and goes on using. */
const OPEN_DESCRIPTOR = /^\/dev\/(stdout|stderr|fd\/)/;

/** A process id means something only on its own machine, and folders can be shared. */
const DRAFT_PREFIX = `.dialometer-${encodeURIComponent(hostname())}_`;

/** The file appears whole or not at all, and an older one stays until then. Folders are made. */
export async function writeFileAtomically(
  path: string,
  content: FileContent,
  options: { readonly mode?: number } = {},
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A pipe or a device cannot be replaced, only written to.
  if (OPEN_DESCRIPTOR.test(path) || (existing && !existing.isFile())) {
    return writeFile(path, content, { flag: 'a' });
  }
  const target = existing ? await realpath(path) : path;
  const folder = dirname(target);
  await mkdir(folder, { recursive: true });
  await removeAbandonedDrafts(folder);
  const draft = join(folder, `${DRAFT_PREFIX}${process.pid}-${randomUUID()}.tmp`);
  try {
    await writeFile(draft, content, { mode: options.mode ?? existing?.mode, flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** A killed command leaves its draft, which may be a large and hidden copy of transcripts. */
async function removeAbandonedDrafts(folder: string): Promise<void> {
  // A folder that cannot be listed, or another user's draft, is no reason to write nothing.
  const names = await readdir(folder).catch(() => []);
  const abandoned = names.filter(
    (name) =>
      name.startsWith(DRAFT_PREFIX) &&
      hasEnded(Number.parseInt(name.slice(DRAFT_PREFIX.length), 10)),
  );
  await Promise.allSettled(abandoned.map((name) => rm(join(folder, name))));
}

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
