import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

type Chunk = string | Uint8Array;
type FileContent = Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;

/** These may lead to a plain file, which a shell has opened and goes on using. */
const OPEN_DESCRIPTOR = /^\/dev\/(stdout|stderr|fd\/)/;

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
  const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${randomUUID()}.tmp`);
  await mkdir(dirname(target), { recursive: true });
  try {
    await writeFile(draft, content, { mode: options.mode ?? existing?.mode, flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
