// Aggregation and alpha on crowd sets with ground truth, beside crowd-kit and krippendorff.
// Usage: pnpm tsx scripts/bench-aggregation.ts DATA_FOLDER [--steps]
// --steps takes the accuracy through import and validation on an embedded database, and times it.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sumOf } from '@dialometer/core/collections';
import { valueOrNull } from '@dialometer/core/statistic';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { aggregate } from '@dialometer/stats/aggregation/aggregate';
import { dawidSkene } from '@dialometer/stats/aggregation/dawid-skene';
import { krippendorffAlpha } from '@dialometer/stats/agreement/coefficients';
import { ratingTable } from '@dialometer/stats/agreement/rating-table';
import { cpuTimed, dataFolderIn, printTable, scratchFolder } from './support/bench.ts';
import { accuracyOn, type CrowdSet, loadCrowdSets } from './support/crowd-sets.ts';
import { installPeers, runPeer } from './support/peers.ts';

const ITERATIONS = 20;
const REPEATS = 3;
const RACES = {
  default: ['Default aggregator', 'crowd-kit DawidSkene'],
  fixed: [`Dawid-Skene, ${ITERATIONS} iterations`, 'crowd-kit DawidSkene'],
  alpha: ['Nominal alpha', 'krippendorff with a cross-table'],
} as const;

/** `value` is an accuracy, or alpha. */
type Results = Record<keyof typeof RACES, { value: number; seconds: number }>;

/** The CPU seconds of the fastest run. Every run starts from long rows. */
function timed<Result>(work: () => Result, score: (result: Result) => number) {
  const runs = Array.from({ length: REPEATS }, () => cpuTimed(work));
  const { result, seconds } = runs.reduce((a, b) => (a.seconds < b.seconds ? a : b));
  return { value: score(result), seconds };
}

function race(set: CrowdSet): Results {
  const tableOf = () => ratingTable(set.question, set.rows);
  return {
    default: timed(
      () => aggregate(tableOf()),
      (found) => accuracyOn(set, new Map(found.map(({ dialog, label }) => [dialog, label.value]))),
    ),
    fixed: timed(
      () => {
        const ratings = tableOf();
        const beliefs = dawidSkene(ratings, new Map(), { iterations: ITERATIONS });
        return ratings.dialogs.map((dialog, index) => {
          const shares = beliefs(index).distribution!;
          return [dialog, ratings.levels[shares.indexOf(Math.max(...shares))]] as const;
        });
      },
      (labels) => accuracyOn(set, new Map(labels)),
    ),
    alpha: timed(
      () => krippendorffAlpha(tableOf(), 'nominal'),
      (alpha) => valueOrNull(alpha)!.estimate,
    ),
  };
}

/** With a placeholder dialog for each item, and the default rules. */
async function throughSteps(set: CrowdSet, directory: string) {
  const workspace = await openWorkspace({ directory });
  const { question, rows } = set;
  const items = [...new Set(rows.map(({ dialog }) => dialog))];
  await importDialogs(workspace, {
    dialogs: items.map((item) => ({ id: `${item}`, turns: [{ speaker: 'user', text: 'Item' }] })),
  });
  await importRatings(workspace, {
    questionnaire: { id: set.name, target: question.id, questions: [question] },
    ratings: rows.map(({ dialog, rater, value }) => ({
      dialogId: `${dialog}`,
      raterId: `${rater}`,
      question: question.id,
      value,
    })),
  });
  const start = performance.now();
  const { ratings } = await validateLabels(workspace);
  const seconds = (performance.now() - start) / 1000;
  const labels = await workspace.db
    .selectFrom('humanLabels')
    .innerJoin('dialogs', 'dialogs.id', 'dialogId')
    .select(['externalId', 'value'])
    .execute();
  await workspace.close();
  const accuracy = accuracyOn(
    set,
    new Map(labels.map((row) => [Number(row.externalId), row.value])),
  );
  return { name: set.name, ...ratings, accuracy, seconds };
}

async function showSteps(sets: CrowdSet[]): Promise<void> {
  const folder = scratchFolder();
  const results = [];
  for (const set of sets) results.push(await throughSteps(set, join(folder, set.name)));
  rmSync(folder, { recursive: true, force: true });
  const mean = sumOf(results, ({ accuracy }) => accuracy) / results.length;
  printTable(
    ['Set', 'Ratings', 'Excluded', 'Accuracy', 'Seconds to validate'],
    [
      ...results.map((row) => [
        row.name,
        row.total,
        row.excluded,
        row.accuracy.toFixed(3),
        row.seconds.toFixed(2),
      ]),
      ['Mean', '', '', mean.toFixed(3), ''],
    ],
  );
}

function showRaces(sets: CrowdSet[]): void {
  installPeers(['crowd-kit', 'krippendorff']);
  const folders = sets.map(({ folder }) => folder);
  const peers = runPeer<(Results & { majority: number })[]>('aggregation.py', [
    `${ITERATIONS}`,
    ...folders,
  ]);
  const ours = sets.map(race);
  const accuracies = ours.map((own, at) => {
    const peer = peers[at]!;
    return [
      peer.majority,
      peer.default.value,
      own.default.value,
      peer.fixed.value,
      own.fixed.value,
    ];
  });
  const means = accuracies[0]!.map(
    (_, column) => sumOf(accuracies, (row) => row[column]!) / sets.length,
  );
  const figures = (row: number[]) => row.map((accuracy) => accuracy.toFixed(3));
  printTable(
    [
      'Set',
      'Majority',
      'crowd-kit DS',
      'Our default',
      'crowd-kit DS, fixed',
      'Our DS, fixed',
      'Peer alpha',
      'Our alpha',
    ],
    [
      ...sets.map(({ name }, at) => [
        name,
        ...figures(accuracies[at]!),
        peers[at]!.alpha.value.toFixed(6),
        ours[at]!.alpha.value.toFixed(6),
      ]),
      ['Mean', ...figures(means)],
    ],
  );
  printTable(
    ['Work, summed over the sets', 'Peer', 'Peer, CPU s', 'Ours, CPU s', 'Ratio'],
    Object.entries(RACES).map(([key, names]) => {
      const [theirs, own] = [peers, ours].map((all: Results[]) =>
        sumOf(all, (results) => results[key as keyof Results].seconds),
      );
      return [...names, theirs!.toFixed(3), own!.toFixed(3), (theirs! / own!).toFixed(1)];
    }),
  );
}

const { values: flags, positionals } = parseArgs({
  options: { steps: { type: 'boolean' } },
  allowPositionals: true,
});
const dataFolder = dataFolderIn(positionals);
await (flags.steps ? showSteps : showRaces)(loadCrowdSets(dataFolder));
