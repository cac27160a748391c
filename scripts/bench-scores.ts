// Do the intervals hold, and what does the model gain? Each trial hides all but a few labels of a
// fully rated corpus, trains without that corpus's expert, and compares the scores with the truth.
//
//   pnpm tsx scripts/bench-scores.ts DATA_FOLDER [--draws 25] [--designs imported:30,mixed:150]
//
// With --train-once, one model serves all trials, as if it were older than their labels. That is
// quick enough for thousands of draws.

import { parseArgs } from 'node:util';
import { table } from '@dialometer/cli/output/table';
import { loadCorpora } from './support/rated-corpus.ts';
import { qualityOf } from './support/score-quality.ts';
import { designs, populationOf, trainedOnce, trial } from './support/score-trials.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    draws: { type: 'string', default: '25' },
    'train-once': { type: 'boolean', default: false },
    designs: {
      type: 'string',
      default: 'imported:30,imported:150,published:30,published:150,mixed:150',
    },
  },
});
const [dataFolder] = positionals;
if (!dataFolder) throw new Error('Give the data folder.');

const seeds = Array.from({ length: Number(options.draws) }, (_, seed) => seed);
const corpora = loadCorpora(dataFolder).map((corpus) => ({ ...corpus, ...populationOf(corpus) }));
const columns = {
  withInterval: 'With interval',
  coverage: 'Coverage',
  ratingCoverage: 'Of mean rating',
  widthOverWilson: 'Width / Wilson',
  gainOverPlainMean: 'Error ratio',
  gainOverWeightedMean: 'With weights',
} as const;

for (const setting of options.designs.split(',')) {
  const [name, labels] = setting.split(':') as [keyof typeof designs, string];
  const rows = corpora.flatMap((corpus) => {
    const population = options['train-once'] ? trainedOnce(corpus, Number(labels)) : corpus;
    const trials = seeds.map((seed) => trial(population, designs[name], Number(labels), seed));
    const quality = qualityOf(trials, corpus.examples, corpus.scale);
    return (['overall', 'systems'] as const).map((level) => [
      corpus.name,
      level,
      ...Object.keys(columns).map((key) => quality[level][key as keyof typeof columns].toFixed(3)),
      level === 'systems' ? quality.differences.toFixed(3) : '',
    ]);
  });
  const header = ['Corpus', 'Level', ...Object.values(columns), 'All differences'];
  console.log(
    [`${name}, ${labels} labels, ${seeds.length} draws`, ...table(header, rows), ''].join('\n'),
  );
}
