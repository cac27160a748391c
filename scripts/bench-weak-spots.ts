// Whether the search for weak spots finds real and planted causes, and nothing in noise. Each draw
// trains the default model on its own labels.
// Usage: pnpm tsx scripts/bench-weak-spots.ts DATA_FOLDER [--draws 40] [--seed 1] [--only tau]

import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '@dialometer/core/collections';
import { outOf } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import type { FoundWeakSpot } from '@dialometer/pipeline/diagnosis/weak-spots';
import { dataFolderIn } from './support/bench.ts';
import { CAUSES, type Planted, plantedLogs } from './support/planted-causes.ts';
import { type CorpusFolder, loadCorpus } from './support/rated-corpus.ts';
import { predictorOf } from './support/score-trials.ts';
import { GOOD_OR_BAD, searchTrial } from './support/weak-spot-trials.ts';

const { values: flags, positionals } = parseArgs({
  options: {
    draws: { type: 'string', default: '40' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
  },
  allowPositionals: true,
});
const dataFolder = dataFolderIn(positionals);
const draws = Number(flags.draws);
const random = seededRandom(Number(flags.seed));

/** In the order in which a report shows them. */
function shownSpots(corpus: CorpusFolder, labels: number): FoundWeakSpot[] {
  const rated = random.sample([...corpus.dialogs.keys()], labels);
  const pGood = predictorOf(corpus)(rated);
  const drawn = new Set(rated);
  const { spots } = searchTrial(
    corpus.dialogs.map(({ dialog, label }, at) => ({
      dialog,
      pGood: pGood[at],
      isDrawn: drawn.has(at),
      ratings: drawn.has(at) ? [{ value: Number(label.good) }] : [],
    })),
  );
  return spots.toSorted((a, b) => Number(b.isConfirmed) - Number(a.isConfirmed));
}

function count(name: string, holds: () => boolean): void {
  if (!name.includes(flags.only)) return;
  const runs = Array.from({ length: draws }, holds);
  console.log(`${name}: ${outOf(runs.filter(Boolean).length, draws)}`);
}

const confirmsAny = (spots: FoundWeakSpot[]) => spots.some(({ isConfirmed }) => isConfirmed);

const tau = loadCorpus(join(dataFolder, 'corpora', 'tau-airline'));
const relabelled = (order: CorpusFolder['dialogs']) => ({
  ...tau,
  dialogs: tau.dialogs.map(({ dialog }, at) => ({ dialog, label: order[at]!.label })),
});
count('tau-airline, 150 labels, book_reservation among the first three', () =>
  shownSpots(tau, 150)
    .slice(0, 3)
    .some(({ name }) => name.includes('book_reservation')),
);
count('tau-airline, labels shuffled, confirms any', () =>
  confirmsAny(shownSpots(relabelled(random.shuffle(tau.dialogs)), 150)),
);
count('tau-airline, labels shuffled among whole tasks, confirms any', () => {
  const tasks = groupBy(tau.dialogs, ({ dialog }) => dialog.meta?.task);
  const others = random.shuffle([...tasks.values()]);
  const swapped = new Map([...tasks.keys()].map((task, at) => [task, [...others[at]!]]));
  const order = tau.dialogs.map(({ dialog }) => swapped.get(dialog.meta?.task)!.pop()!);
  return confirmsAny(shownSpots(relabelled(order), 150));
});

function simulatedSpots(planted?: Planted): FoundWeakSpot[] {
  const dialogs = plantedLogs(random, 2000, planted).map(({ dialog, good }) => ({
    dialog,
    label: { good, rating: Number(good), ratings: 1 },
  }));
  return shownSpots({ name: 'simulated', question: 'good', scale: GOOD_OR_BAD, dialogs }, 400);
}

count('simulated, no cause, confirms any', () => confirmsAny(simulatedSpots()));
for (const goodShare of [0.25, 0.4]) {
  for (const kind of Object.keys(CAUSES) as Planted['kind'][]) {
    let confirmed = 0;
    const name = `simulated, a ${kind} with ${goodShare * 100}% good, named first`;
    count(name, () => {
      const value = random.pick(CAUSES[kind]);
      const [first] = simulatedSpots({ kind, value, goodShare });
      const isNamed = first?.system === 'v2' && first.name.includes(value);
      if (isNamed && first.isConfirmed) confirmed++;
      return isNamed;
    });
    if (name.includes(flags.only)) console.log(`  and confirmed: ${outOf(confirmed, draws)}`);
  }
}
