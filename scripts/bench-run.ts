// Times `run` from an empty folder to the report, beside a pandas and scikit-learn script that goes
// from the same files to labels. With TEST_DATABASE_URL, on a server too.
// Usage: pnpm build && pnpm tsx scripts/bench-run.ts [--sizes 5000,100000] [--rounds 3]

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '@dialometer/core/collections';
import { counted } from '@dialometer/core/phrases';
import { valueOrNull } from '@dialometer/core/statistic';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import Papa from 'papaparse';
import { builtCommand } from '../test/support/cli.ts';
import { type DatabaseKind, databaseKinds, scratchDatabase } from '../test/support/workspace.ts';
import { printTable, scratchFolder } from './support/bench.ts';
import { installPeers, runPeer } from './support/peers.ts';
import { type Measurement, timeNode } from './support/timed-process.ts';
import { type CorpusFiles, writeVariedCorpus } from './support/varied-corpus.ts';

const PEER = 'pandas and scikit-learn';

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '5000,100000' },
    rounds: { type: 'string', default: '3' },
  },
});

interface Trial extends Measurement {
  readonly contender: string;
  readonly auc: number;
}

async function timeRun(kind: DatabaseKind, files: CorpusFiles): Promise<Trial> {
  const directory = scratchFolder();
  const server = kind === 'server' ? await scratchDatabase() : undefined;
  const command = (...args: string[]) =>
    timeNode([builtCommand, ...args, '--workspace', directory], {
      DATABASE_URL: server?.url ?? '',
    });
  try {
    const inputs = [files.dialogs, '--ratings', files.ratings, '--questionnaire', 'task-success'];
    const measurement = command('run', ...inputs, '--out', join(directory, 'report.html'));
    command('labels:export', '--out', join(directory, 'labels.csv'));
    return { contender: `run, ${kind}`, ...measurement, auc: aucOf(join(directory, 'labels.csv')) };
  } finally {
    await server?.drop();
    rmSync(directory, { recursive: true });
  }
}

function timePeer({ dialogs, ratings }: CorpusFiles, labels: string): Trial {
  const start = performance.now();
  const { megabytes } = runPeer<Measurement>('text_classifier.py', [dialogs, ratings, labels]);
  const seconds = (performance.now() - start) / 1000;
  return { contender: PEER, seconds, megabytes, auc: aucOf(labels) };
}

/** Against the simulation's true ratings, on 4,000 dialogs that nobody rated. */
function aucOf(labels: string): number {
  const { data } = Papa.parse<Record<string, string>>(readFileSync(labels, 'utf8'), {
    header: true,
  });
  const pGood = new Map(data.map((row) => [row.dialog_id, Number(row.p_good)]));
  const unrated = [...simulatedDialogs({ count: 5000, seed: 1 })].slice(1000);
  const scores = Float64Array.from(unrated, ({ dialog }) => pGood.get(dialog.id)!);
  const isGood = unrated.map(({ trueRating }) => trueRating >= 4);
  return valueOrNull(auc(scores, isGood))!;
}

function medianOf(trials: readonly Trial[]): Trial {
  return trials.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(trials.length / 2)]!;
}

installPeers(['pandas', 'scikit-learn']);
for (const size of flags.sizes.split(',').map(Number)) {
  const folder = scratchFolder();
  const files = await writeVariedCorpus(folder, size);
  const trials: Trial[] = [];
  // In turns, so that a slow minute of the machine costs all of them alike.
  for (let round = 0; round < Number(flags.rounds); round++) {
    trials.push(timePeer(files, join(folder, 'labels.csv')));
    for (const kind of databaseKinds) trials.push(await timeRun(kind, files));
  }
  rmSync(folder, { recursive: true });

  const medians = Array.from(groupBy(trials, ({ contender }) => contender).values(), medianOf);
  const peer = medians.find(({ contender }) => contender === PEER)!;
  printTable(
    [counted(size, 'dialog'), 'Seconds', 'Times as fast', 'MB', 'AUC'],
    medians.map(({ contender, seconds, megabytes, auc }) => [
      contender,
      seconds.toFixed(2),
      (peer.seconds / seconds).toFixed(2),
      megabytes.toFixed(0),
      auc.toFixed(3),
    ]),
  );
}
