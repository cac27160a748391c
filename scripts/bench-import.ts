// Times corpus:import of the built package, as a whole process, beside a bare loop of JSON.parse
// and bulk insert into the same database. With TEST_DATABASE_URL, on a server too.
// Usage: pnpm tsx scripts/bench-import.ts [--dialogs 100000] [--only server] [--long-line]

import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '@dialometer/core/installation';
import { counted } from '@dialometer/core/phrases';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { socketFolder } from '@dialometer/store/embedded/folder';
import { builtCommand } from '../test/support/cli.ts';
import { type DatabaseKind, databaseKinds, testWorkspace } from '../test/support/workspace.ts';
import { printTable, scratchFolder } from './support/bench.ts';
import { type Measurement, timeNode } from './support/timed-process.ts';
import { writeVariedCorpus } from './support/varied-corpus.ts';

const { values: flags } = parseArgs({
  options: {
    dialogs: { type: 'string', default: '100000' },
    only: { type: 'string' },
    'long-line': { type: 'boolean' },
  },
});

const describe = ({ seconds, megabytes }: Measurement) =>
  `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;

/** The database is running already, so neither side pays for its start or its memory. */
async function compare(kind: DatabaseKind, file: string): Promise<string[]> {
  const workspace = await testWorkspace(kind);
  const { directory, databaseUrl } = workspace;
  const url =
    databaseUrl ??
    `postgres://postgres@/postgres?host=${socketFolder(join(directory, 'database'))}`;
  const runImport = () =>
    timeNode([builtCommand, 'corpus:import', file, '--workspace', directory], {
      DATABASE_URL: databaseUrl ?? '',
    });
  try {
    const bare = timeNode([join(packageRoot, 'scripts/peers/bare-import.mjs'), file, url]);
    const [first, again] = [runImport(), runImport()];
    return [
      kind,
      describe(bare),
      describe(first),
      (first.seconds / bare.seconds).toFixed(2),
      describe(again),
    ];
  } finally {
    await workspace.close();
  }
}

async function timeRefusal(folder: string): Promise<Measurement> {
  const file = join(folder, 'one-line.jsonl');
  const text = Array<string>(1024).fill('a'.repeat(2 ** 20));
  await writeFileAtomically(file, [
    '{"id": "long", "turns": [{"speaker": "user", "text": "',
    ...text,
    '"}]}\n',
  ]);
  // The wrapper succeeds only if the command fails, and for the right reason.
  const expectRefusal = `
    const { status, stderr } = child_process.spawnSync(process.execPath, process.argv.slice(1));
    process.exitCode = Number(!(status === 1 && /line 1: this record is longer/.test(stderr)));`;
  return timeNode(['--eval', expectRefusal, builtCommand, 'corpus:import', file, '--dry-run']);
}

const folder = scratchFolder();
try {
  const { dialogs: file } = await writeVariedCorpus(folder, Number(flags.dialogs));
  console.log(
    `${counted(Number(flags.dialogs), 'simulated dialog')}, ${(statSync(file).size / 1e6).toFixed(0)} MB`,
  );
  const rows = [];
  for (const kind of databaseKinds)
    if ((flags.only ?? kind) === kind) rows.push(await compare(kind, file));
  printTable(['Database', 'Bare loop', 'corpus:import', 'Ratio', 'The same file again'], rows);
  if (flags['long-line'])
    console.log(`A line of 1 GB is refused in ${describe(await timeRefusal(folder))}`);
} finally {
  rmSync(folder, { recursive: true });
}
