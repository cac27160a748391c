// Rebuilds the experts that ship with the default learner: one for each rated corpus.
// Usage: pnpm tsx scripts/fit-experts.ts DATA_FOLDER

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { fitExpert } from '@dialometer/ssl/prior-informed/experts';
import { dialogFeatures } from '@dialometer/ssl/prior-informed/signals/features';
import { dataFolderIn } from './support/bench.ts';
import { examplesOf, loadCorpora } from './support/rated-corpus.ts';

const FILE = fileURLToPath(
  new URL('../packages/ssl/src/prior-informed/shipped-experts.json', import.meta.url),
);

const dataFolder = dataFolderIn(process.argv.slice(2));
const experts = loadCorpora(dataFolder).flatMap(
  (corpus) =>
    fitExpert({ ...corpus, examples: examplesOf(corpus, dialogFeatures) }, { keepSigns: true }) ??
    [],
);
const rounded = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value;
writeFileSync(FILE, JSON.stringify({ version: dialogFeatures.version, experts }, rounded));
execFileSync('npx', ['biome', 'format', '--write', FILE]);
console.log(`Wrote the experts of ${experts.map(({ name }) => name).join(', ')} to ${FILE}`);
