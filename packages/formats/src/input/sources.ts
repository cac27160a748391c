import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { extname, join, normalize } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { ImportLog } from './import-log.ts';

/** One file to read. */
export interface Source {
  readonly file: string;
  /** In lower case, without the dot and without ".gz". */
  readonly extension: string;
  /** Bytes on disk. Zero for a pipe. */
  readonly size: number;
  /** A file found in a folder may well be something else; one that the user names may not. */
  readonly inFolder: boolean;
}

const STANDARD_INPUT = 'standard input';
const DATA_EXTENSION = /^(jsonl?|ndjson|csv|tsv|xlsx|parquet|srt|vtt|transcript|txt|log|\d*)$/;
const BLOCK_BYTES = 1 << 18;

/** The files that paths stand for: a folder for all the data in it, and "-" for standard input. */
export async function listSources(paths: readonly string[], log: ImportLog): Promise<Source[]> {
  const sources = new Map<string, Source>();
  async function visit(path: string, inFolder: boolean) {
    const stats = await stat(path).catch(() => refuseMissing(path));
    const extension = extname(path.replace(/\.gz$/i, '')).slice(1).toLowerCase();
    if (stats.isDirectory()) {
      // Hidden files, and the lock files of open spreadsheets, are not the user's data.
      const names = (await readdir(path)).filter((name) => !/^(\.|~\$)/.test(name));
      for (const name of names.sort()) await visit(join(path, name), true);
    } else if (inFolder && !DATA_EXTENSION.test(extension)) {
      log.note(`Files that end in .${extension} were not read`);
    } else sources.set(normalize(path), { file: path, extension, size: stats.size, inFolder });
  }
  for (const path of paths) {
    if (path !== '-') await visit(path, false);
    else sources.set(path, { file: STANDARD_INPUT, extension: '', size: 0, inFolder: false });
  }
  return [...sources.values()];
}

function refuseMissing(file: string): never {
  throw new DialometerError('not-found', 'there is no such file or folder that you may read', {
    remedy: 'Check the path and its permissions.',
    place: { file },
  });
}

/** The file's content, unpacked, in blocks large enough for the first to show its kind. */
export async function* blocksOf(file: string, onRead: (bytes: number) => void) {
  const stored: Readable =
    file === STANDARD_INPUT
      ? process.stdin
      : createReadStream(file, { highWaterMark: BLOCK_BYTES });
  const counted = async function* () {
    for await (const chunk of stored) {
      onRead(chunk.length);
      yield chunk;
    }
  };
  // An error anywhere in the pipeline destroys its last stream, and so reaches the loop below.
  const content = /\.gz$/i.test(file) ? pipeline(counted, createGunzip(), () => {}) : counted();
  let chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of content) {
      chunks.push(chunk);
      size += chunk.length;
      if (size < BLOCK_BYTES) continue;
      yield Buffer.concat(chunks);
      [chunks, size] = [[], 0];
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    throw invalid(`not a whole gzip file: ${message}`, 'Copy or pack it again.', { file });
  }
  yield Buffer.concat(chunks);
}
