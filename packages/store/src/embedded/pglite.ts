import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { DialometerError } from '@dialometer/core/error';
import { blankDatabase } from '@dialometer/core/installation';
import { type Extension, PGlite } from '@electric-sql/pglite';
import PQueue from 'p-queue';

/** The PostgreSQL inside the pinned PGlite. It cannot open another major version's files. */
const POSTGRES_MAJOR = '19';
/** The file system commits fsyncs that wait together in one go. */
const FILES_AT_ONCE = 16;

/** Opens the database in `dataDir`, creating it if need be. The caller holds the lock. */
export async function openPGlite(dataDir: string): Promise<PGlite> {
  if (!fs.existsSync(dataDir)) await create(dataDir);
  const major = fs.readFileSync(join(dataDir, 'PG_VERSION'), 'utf8').trim();
  if (major !== POSTGRES_MAJOR) {
    throw new DialometerError(
      'storage',
      `its files are from PostgreSQL ${major}, and this release embeds ${POSTGRES_MAJOR}`,
      {
        remedy:
          'Make a backup with the release that made them, and restore it into a new workspace.',
      },
    );
  }
  return PGlite.create(dataDir, {
    // As shipped, PGlite passes -F, which turns fsync off.
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...['-c', 'wal_sync_method=fsync', '-c', 'timezone=UTC', '-c', 'work_mem=32MB'],
      ...['-c', 'wal_init_zero=off'],
    ],
    extensions: { realFsync },
  });
}

/** The folder gets its name only when it is whole, so a kill cannot leave half a database. */
async function create(dataDir: string): Promise<void> {
  const { extract } = await import('tar/extract');
  const draft = `${dataDir}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft);
  extract({ file: blankDatabase, cwd: draft, sync: true, preserveOwner: false, noMtime: true });
  const files = fs.readdirSync(draft, { recursive: true, encoding: 'utf8' });
  await new PQueue({ concurrency: FILES_AT_ONCE }).addAll(
    files.map((file) => () => flush(join(draft, file))),
  );
  fs.renameSync(draft, dataDir);
  await flush(dirname(dataDir));
}

async function flush(path: string): Promise<void> {
  const file = await fs.promises.open(path);
  await file.sync().finally(() => file.close());
}

interface EmscriptenNodeFs {
  NODEFS: { stream_ops: { fsync?(stream: { nfd?: number }): number } };
}

/** Emscripten's file system ignores fsync unless it is given one. A test guards these internals. */
const realFsync: Extension = {
  name: 'real-fsync',
  async setup(_, options) {
    const install = ({ NODEFS }: EmscriptenNodeFs) => {
      NODEFS.stream_ops.fsync = ({ nfd }) => {
        // Folders have no descriptor of their own.
        if (nfd !== undefined) fs.fsyncSync(nfd);
        return 0;
      };
    };
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, install] } };
  },
};
