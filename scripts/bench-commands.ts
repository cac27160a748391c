// Times each command of the built package as a whole process, on simulated dialogs, beside a bare
// JSON.parse pass. With TEST_DATABASE_URL, on a server too.
// Usage: pnpm build && pnpm tsx scripts/bench-commands.ts [--sizes 5000,100000]

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { counted } from '@dialometer/core/phrases';
import { builtCommand } from '../test/support/cli.ts';
import { type DatabaseKind, databaseKinds, scratchDatabase } from '../test/support/workspace.ts';
import { printTable, scratchFolder } from './support/bench.ts';
import { type Measurement, timeNode } from './support/timed-process.ts';
import { type CorpusFiles, writeVariedCorpus } from './support/varied-corpus.ts';

const BARE_PARSE = `
  const input = fs.createReadStream(process.argv[1], { highWaterMark: 2 ** 20 });
  readline.createInterface({ input }).on('line', (line) => JSON.parse(line));`;

const { values: flags } = parseArgs({
  options: { sizes: { type: 'string', default: '5000,100000' } },
});

async function timeCommands(kind: DatabaseKind, files: CorpusFiles) {
  // As for a new user, the first command has to set the database up.
  const directory = scratchFolder();
  const server = kind === 'server' ? await scratchDatabase() : undefined;
  const steps = {
    'corpus:import': [files.dialogs],
    'ratings:import': [files.ratings, '--questionnaire', 'task-success'],
    'labels:validate': [],
    'ssl:autolabel': [],
    'labels:export': ['--out', join(directory, 'labels.csv')],
    'ratings:import, more': [files.laterRatings],
    'labels:validate, again': [],
    'ssl:autolabel, again': [],
    'hits:publish': ['--sample', '100'],
    'systems:score': [],
    report: ['--out', join(directory, 'report.html')],
    'run, with nothing new': ['--out', join(directory, 'report.html')],
    status: [],
    'db:backup': [],
  };
  const times = new Map<string, Measurement>();
  try {
    for (const [step, args] of Object.entries(steps)) {
      const command = [builtCommand, step.split(',')[0]!, ...args, '--workspace', directory];
      times.set(step, timeNode(command, { DATABASE_URL: server?.url ?? '' }));
    }
  } finally {
    await server?.drop();
    rmSync(directory, { recursive: true });
  }
  return times;
}

const describe = ({ seconds, megabytes }: Measurement) =>
  `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;

const help = Math.min(
  ...Array.from({ length: 5 }, () => timeNode([builtCommand, '--help']).seconds),
);
console.log(`--help: ${help.toFixed(3)} s`);

for (const size of flags.sizes.split(',').map(Number)) {
  const folder = scratchFolder();
  const files = await writeVariedCorpus(folder, size);
  const parse = timeNode(['--eval', BARE_PARSE, files.dialogs]);
  console.log(`\n${counted(size, 'dialog')}. A bare JSON.parse pass: ${describe(parse)}\n`);
  for (const kind of databaseKinds) {
    const times = await timeCommands(kind, files);
    printTable(
      [`On the ${kind} database`, 'Time and peak memory'],
      Array.from(times, ([step, measurement]) => [step, describe(measurement)]),
    );
  }
  rmSync(folder, { recursive: true });
}
