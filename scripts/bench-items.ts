// Do the intervals of turn ratings and preferences hold, and do strengths agree with choix?
//
//   pnpm tsx scripts/bench-items.ts [DATA_FOLDER] [--trials 1000]

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { percent } from '@dialometer/core/phrases';
import type { Question } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { figureText } from '@dialometer/pipeline/report/score-text';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { mean } from '@dialometer/stats/mean';
import { covers, printTable, rateOf, scratchFolder } from './support/bench.ts';
import { type ItemTrial, pairTrial, turnTrial } from './support/item-trials.ts';
import { installPeers, runPeer } from './support/peers.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trials: { type: 'string', default: '1000' } },
});

const crowd = { raters: 15, raterSpread: 0.4, ratersEach: 2 };
const [two, four] = [
  { qualities: [0.4, 0], dialogSpread: 0.8 },
  { qualities: [1, 0.5, 0.4, 0], dialogSpread: 0.8 },
];
const TRIALS: Record<string, ItemTrial> = {
  'Turns of 20 dialogs': turnTrial({ dialogs: 20, dialogSpread: 1 }),
  'Turns of 50 dialogs': turnTrial({ dialogs: 50, dialogSpread: 1 }),
  'Turns of 50 very unequal dialogs': turnTrial({ dialogs: 50, dialogSpread: 3 }),
  'Turns of 100 dialogs, 15 raters who differ': turnTrial({
    dialogs: 100,
    dialogSpread: 1,
    ...crowd,
  }),
  'Two systems, 15 tasks': pairTrial({ ...two, tasks: 15 }),
  'Two systems, 15 tasks, three raters each': pairTrial({ ...two, tasks: 15, ratersEach: 3 }),
  'Two systems far apart, 40 tasks': pairTrial({ ...two, tasks: 40, qualities: [2.5, 0] }),
  'Two systems, 100 tasks, 15 raters who differ': pairTrial({ ...two, tasks: 100, ...crowd }),
  'Two systems, side bias, 80% in one order': pairTrial({
    ...two,
    tasks: 150,
    sideBias: 0.5,
    betterFirst: 0.8,
  }),
  'Four systems, 30 tasks': pairTrial({ ...four, tasks: 30 }),
  'Four systems, 50 tasks, 15 raters who differ': pairTrial({ ...four, tasks: 50, ...crowd }),
};

function coverage(): void {
  const rows = Object.entries(TRIALS).map(([name, trial]) => {
    const figures = Array.from({ length: Number(values.trials) }, (_, seed) =>
      trial(seededRandom(seed)),
    ).flat();
    return [
      name,
      rateOf(figures.map(([figure, truth]) => covers(figure, truth))),
      percent(mean(figures.map(([{ low, high }]) => high! - low!))),
    ];
  });
  printTable(['Simulated', 'Covered', 'Width'], rows);
}

async function scored(folder: string, file: string, question: Question) {
  const directory = scratchFolder();
  const workspace = await openWorkspace({ directory });
  try {
    await importDialogs(workspace, { files: [join(folder, 'dialogs.jsonl')] });
    const questionnaire = { id: 'items', target: question.id, questions: [question] };
    await importRatings(workspace, { files: [join(folder, file)], questionnaire });
    return await scoreSystems(workspace);
  } finally {
    await workspace.close();
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function publishedRatings(corpora: string): Promise<void> {
  const options = [0, 1, 2].map((value) => ({ value, label: `${value}` }));
  const relevance: Question = {
    id: 'relevance',
    prompt: 'Relevant?',
    type: 'ordinal',
    about: 'turn',
    options,
    goodFrom: 1,
  };
  const { systems } = await scored(join(corpora, 'crs-arena'), 'turn-ratings.csv', relevance);
  printTable(
    ['crs-arena', 'Relevant replies'],
    systems.map(({ system, goodShare }) => [system, figureText(goodShare, percent)]),
  );

  const folder = join(corpora, 'ieval');
  const { preferences } = await scored(folder, 'preferences.csv', {
    id: 'better',
    prompt: 'Better?',
    type: 'preference',
  });
  installPeers(['choix']);
  const peer = runPeer<Record<string, number>>('preferences.py', [folder]);
  const write = (value: number) => value.toFixed(4);
  printTable(
    ['ieval', 'Strength', 'choix'],
    preferences!.systems.map(({ system, strength }) => [
      system,
      figureText(strength, write),
      write(peer[system]!),
    ]),
  );
}

coverage();
if (positionals[0]) await publishedRatings(join(positionals[0], 'corpora'));
