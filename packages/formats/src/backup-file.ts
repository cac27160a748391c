// A backup is gzipped JSON Lines: a header, pages of rows, and a closing line. docs/storage.md
// has the layout, which every later release must go on reading.

import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import type { Dump, TablePage } from '@dialometer/core/dump';
import { type DialometerError, invalid } from '@dialometer/core/error';
import { linesOf } from './input/lines.ts';
import { writeFileAtomically } from './output/atomic-file.ts';

export interface Backup extends Dump {
  /** The bytes of the workspace's settings file in base64, if it has one. */
  readonly settings: string | null;
}

const FORMAT = 'dialometer-backup';
const VERSION = 1;

type Header = Omit<Backup, 'pages'> & { readonly format: string; readonly version: number };

export async function writeBackup(file: string, { pages, ...rest }: Backup): Promise<void> {
  async function* lines() {
    yield `${JSON.stringify({ format: FORMAT, version: VERSION, ...rest } satisfies Header)}\n`;
    for await (const page of pages) yield `${JSON.stringify(page)}\n`;
    yield `${JSON.stringify({ end: true })}\n`;
  }
  // Failures reach whoever reads the last stream.
  const bytes = pipeline(
    Readable.from(lines(), { highWaterMark: 1 }),
    createGzip({ level: 1 }),
    () => {},
  );
  // It holds unmasked transcripts and raters' links.
  await writeFileAtomically(file, bytes, { mode: 0o600 });
}

/** The pages are read as they are asked for, and fail at the end if the file is cut short. */
export async function readBackup(file: string): Promise<Backup> {
  const records = recordsOf(file);
  const { format, version, ...header } = ((await records.next()).value ?? {}) as Header;
  if (format !== FORMAT) throw damaged(file, 'it does not start as a backup does');
  if (version > VERSION) {
    throw invalid(`backup format ${version} is from a newer release`, 'Upgrade Dialometer.', {
      file,
    });
  }
  async function* pages() {
    let ended = false;
    // Read past the closing line, since gzip checks its checksum last.
    for await (const record of records) {
      ended = 'end' in record;
      if (!ended) yield record as TablePage;
    }
    if (!ended) throw damaged(file, 'it is cut short');
  }
  return { ...header, pages: pages() };
}

async function* recordsOf(file: string): AsyncGenerator<object, void> {
  const input = pipeline(createReadStream(file), createGunzip(), () => {}).setEncoding('utf8');
  try {
    for await (const { text } of linesOf(input)) yield JSON.parse(text);
  } catch (error) {
    const { message, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? error : damaged(file, message);
  }
}

function damaged(file: string, cause: string): DialometerError {
  return invalid(
    `not a whole backup: ${cause}`,
    'Give the file just as it was written. Nothing was restored.',
    { file },
  );
}
