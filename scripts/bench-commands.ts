// Times each command of the built package as a whole process, on simulated dialogs, beside a bare
// JSON.parse pass and a pandas and scikit-learn script. With TEST_DATABASE_URL, on a server too.
// Usage: pnpm tsx scripts/bench-commands.ts [--sizes 5000,100000,1000000] [--only server]

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '@dialometer/cli/output/table';
import { sumOf } from '@dialometer/core/collections';
import { counted } from '@dialometer/core/phrases';
import { valueOrNull } from '@dialometer/core/statistic';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import Papa from 'papaparse';
import { builtCommand } from '../test/support/cli.ts';
import { type DatabaseKind, databaseKinds, scratchDatabase } from '../test/support/workspace.ts';
import { scratchFolder } from './support/bench.ts';
import { installPeers, runPeer } from './support/peers.ts';
import { type Measurement, timeNode } from './support/timed-process.ts';
import { type CorpusFiles, writeVariedCorpus } from './support/varied-corpus.ts';

/** The peer needs about 25 kB for each dialog, and the embedded database is not meant for more. */
const LARGEST_ON_ONE_PROCESS = 100_000;
const MAIN_JOB = [
  'corpus:import',
  'ratings:import',
  'labels:validate',
  'ssl:autolabel',
  'labels:export',
];

const BARE_PARSE = `
  const input = fs.createReadStream(process.argv[1], { highWaterMark: 2 ** 20 });
  readline.createInterface({ input }).on('line', (line) => JSON.parse(line));`;

const { values: flags } = parseArgs({
  options: { sizes: { type: 'string', default: '5000,100000,1000000' }, only: { type: 'string' } },
});

async function timeCommands(kind: DatabaseKind, files: CorpusFiles, labels: string) {
  // As for a new user, the first command has to set the database up.
  const directory = scratchFolder();
  const server = kind === 'server' ? await scratchDatabase() : undefined;
  const steps = {
    'corpus:import': [files.dialogs],
    'ratings:import': [files.ratings, '--questionnaire', 'task-success'],
    'labels:validate': [],
    'ssl:autolabel': [],
    'labels:export': ['--out', labels],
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
      console.error(`${kind} ${step}: ${times.get(step)!.seconds.toFixed(2)} s`);
    }
  } finally {
    await server?.drop();
    rmSync(directory, { recursive: true });
  }
  return times;
}

/** Against the simulation's true ratings, on 4,000 dialogs that nobody rated. */
function aucOf(labels: string): string {
  const { data } = Papa.parse<Record<string, string>>(readFileSync(labels, 'utf8'), {
    header: true,
  });
  const pGood = new Map(data.map((row) => [row.dialog_id, Number(row.p_good)]));
  const unrated = [...simulatedDialogs({ count: 5000, seed: 1 })].slice(1000);
  const scores = Float64Array.from(unrated, ({ dialog }) => pGood.get(dialog.id)!);
  return valueOrNull(
    auc(
      scores,
      unrated.map(({ trueRating }) => trueRating >= 4),
    ),
  )!.toFixed(3);
}

function timePeer(files: CorpusFiles, labels: string) {
  installPeers(['pandas', 'scikit-learn']);
  const start = performance.now();
  const { megabytes } = runPeer<Measurement>('text_classifier.py', [
    files.dialogs,
    files.ratings,
    labels,
  ]);
  return { seconds: (performance.now() - start) / 1000, megabytes, auc: aucOf(labels) };
}

const describe = ({ seconds, megabytes }: Measurement) =>
  `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
const times = (ratio: number) => `${ratio.toFixed(1)} times`;

const help = Math.min(
  ...Array.from({ length: 5 }, () => timeNode([builtCommand, '--help']).seconds),
);
console.log(`--help: ${help.toFixed(3)} s`);

for (const size of flags.sizes.split(',').map(Number)) {
  const folder = scratchFolder();
  const labels = join(folder, 'labels.csv');
  const files = await writeVariedCorpus(folder, size);
  const parse = timeNode(['--eval', BARE_PARSE, files.dialogs]);
  const peer = size <= LARGEST_ON_ONE_PROCESS ? timePeer(files, labels) : undefined;
  console.log(`\n${counted(size, 'dialog')}. A bare JSON.parse pass: ${describe(parse)}`);
  if (peer)
    console.log(`pandas and scikit-learn, files to labels: ${describe(peer)}, AUC ${peer.auc}`);

  for (const kind of databaseKinds) {
    if ((flags.only ?? kind) !== kind || (kind === 'embedded' && size > LARGEST_ON_ONE_PROCESS))
      continue;
    const measured = await timeCommands(kind, files, labels);
    const secondsOf = (step: string) => measured.get(step)!.seconds;
    const job = sumOf(MAIN_JOB, secondsOf);
    const first = secondsOf('ssl:autolabel');
    const rows = [
      ...[...measured].map(([step, measurement]) => [step, describe(measurement)]),
      [
        'Files to labels',
        `${job.toFixed(2)} s, AUC ${aucOf(labels)}${peer ? `, ${times(peer.seconds / job)} as fast as the peer` : ''}`,
      ],
      ['First ssl:autolabel', `${times(first / parse.seconds)} the JSON.parse pass`],
      [
        'Second ssl:autolabel',
        `${times(first / secondsOf('ssl:autolabel, again'))} as fast as the first`,
      ],
    ];
    console.log(
      ['', ...table([`On the ${kind} database`, 'Time and peak memory'], rows)].join('\n'),
    );
  }
  rmSync(folder, { recursive: true });
}
