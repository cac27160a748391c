// Our semi-supervised learners beside their Python peers: fit and predict with 14 labels, on the
// feature rows of DSTC2 resampled with noise. Each runs in a process of its own, for its memory.
// Usage: pnpm tsx scripts/bench-learners.ts DATA_FOLDER [--tsvm]
// --tsvm adds LAMDA-SSL's TSVM, which installs PyTorch and takes minutes for one draw.

import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { seededRandom } from '@dialometer/core/random';
import { valueOrNull } from '@dialometer/core/statistic';
import { drawLabels } from '@dialometer/ssl/evaluation/label-draw';
import { metricsOf } from '@dialometer/ssl/evaluation/metrics';
import { LI_VIEWS, liFeatures } from '@dialometer/ssl/li/features';
import { rowOf, zeroMatrix } from '@dialometer/ssl/numerics/linear-algebra';
import { applyScaling, fitScaling } from '@dialometer/ssl/numerics/scaling';
import { mean } from '@dialometer/stats/mean';
import { dataFolderIn, printTable, scratchFolder } from './support/bench.ts';
import { installPeers, runPeer } from './support/peers.ts';
import { examplesOf, loadCorpus } from './support/rated-corpus.ts';
import type { Job, Timings } from './support/time-learner.ts';

const LABELS = 14;
/** Of each feature's range. */
const NOISE = 0.01;
const SIZES = [4907, 100_000];
/** A single draw says little of quality, so each size gets as many as its peer has time for. */
const RACES = [
  { method: 's3vm', peer: 'LAMDA-SSL TSVM', draws: [20, 5] },
  { method: 'co-training', peer: 'sslearn', draws: [30, 5] },
  { method: 'self-training', peer: 'scikit-learn', draws: [100, 40] },
  { method: 'label-spreading', peer: 'scikit-learn', draws: [40, 5] },
];

const { values: flags, positionals } = parseArgs({
  options: { tsvm: { type: 'boolean' } },
  allowPositionals: true,
});
const dataFolder = dataFolderIn(positionals);
installPeers(['scikit-learn', 'sslearn', ...(flags.tsvm ? ['lamda-ssl'] : [])]);

const calls = examplesOf(loadCorpus(join(dataFolder, 'corpora', 'dstc2')), liFeatures);
const scaling = fitScaling(calls);
const scaled = applyScaling(scaling, calls);
const features = scaling.map(({ source }) => liFeatures.columns[source]!);
const folder = scratchFolder();

/** Writes the rows, and returns the labels with the draws. */
function resample(size: number, repeats: number) {
  const random = seededRandom(size);
  const rows = zeroMatrix(size, scaled.columns);
  const good = Array.from({ length: size }, (_, row) => {
    const source = random.below(calls.length);
    rowOf(rows, row).set(rowOf(scaled, source).map((value) => value + NOISE * random.normal()));
    return calls[source]!.good;
  });
  writeFileSync(join(folder, 'rows'), rows.data);
  return { good, draws: Array.from({ length: repeats }, () => drawLabels(good, LABELS, random)) };
}

type Data = ReturnType<typeof resample>;

function measure({ good, draws }: Data, run: (jobFile: string) => Timings) {
  const job: Job = {
    rows: join(folder, 'rows'),
    features,
    views: LI_VIEWS.map((view) =>
      view.map((name) => features.indexOf(name)).filter((at) => at >= 0),
    ),
    draws: draws.map(({ shown }) => ({ shown, good: shown.map((row) => good[row]!) })),
  };
  writeFileSync(join(folder, 'job.json'), JSON.stringify(job));
  const { seconds, megabytes, pGood } = run(join(folder, 'job.json'));
  const metrics = draws.map(({ hidden }, draw) =>
    metricsOf(
      pGood[draw]!,
      hidden.map((row) => good[row]!),
    ),
  );
  const quality = (['auc', 'accuracy'] as const).map((name) =>
    mean(metrics.map((figures) => valueOrNull(figures[name])!)).toFixed(3),
  );
  const median = seconds.toSorted((a, b) => a - b)[seconds.length >> 1]!;
  return { median, cells: [(1000 * median).toFixed(1), megabytes.toFixed(0), ...quality] };
}

function runOurs(method: string, jobFile: string): Timings {
  const script = fileURLToPath(new URL('./support/time-learner.ts', import.meta.url));
  const args = [...process.execArgv, script, method, jobFile];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 }));
}

function race(method: string, peer: string, all: Data): string[][] {
  const size = all.good.length.toLocaleString('en-US');
  const isSlow = method === 's3vm';
  const hasPeer = !isSlow || (flags.tsvm && all.good.length < 10_000);
  const data = isSlow && hasPeer ? { ...all, draws: all.draws.slice(0, 1) } : all;
  // The median of a single run would be the compiler's warm-up, so ours repeats a lone draw.
  const draws = all.draws.map((_, index) => data.draws[index % data.draws.length]!);
  const ours = measure({ ...all, draws }, (job) => runOurs(method, job));
  if (!hasPeer) return [[method, size, 'Dialometer', ...ours.cells]];
  const theirs = measure(data, (job) => runPeer('learners.py', [method, job]));
  return [
    [method, size, 'Dialometer', ...ours.cells, (theirs.median / ours.median).toFixed(1)],
    ['', '', peer, ...theirs.cells],
  ];
}

try {
  const rows = RACES.flatMap(({ method, peer, draws }) =>
    SIZES.flatMap((size, index) => race(method, peer, resample(size, draws[index]!))),
  );
  const header = [
    'Method',
    'Dialogs',
    'By',
    'CPU ms',
    'Peak MB',
    'AUC',
    'Accuracy',
    'Times as fast',
  ];
  printTable(header, rows);
  console.log('Times are medians over the draws, and quality is the mean.');
} finally {
  rmSync(folder, { recursive: true });
}
