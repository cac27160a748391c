// Both papers' experiments on the public corpora, and S3VM on the two-Gaussian benchmarks.
// Usage: pnpm tsx scripts/bench-papers.ts DATA_FOLDER [DRAWS]

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expertsTables } from '@dialometer/cli/output/experiment-tables';
import { table } from '@dialometer/cli/output/table';
import { percent } from '@dialometer/core/phrases';
import { valueOrNull } from '@dialometer/core/statistic';
import { type ComparisonRow, compare } from '@dialometer/ssl/comparison/compare';
import { DEFAULT_LABEL_COUNTS } from '@dialometer/ssl/comparison/label-counts';
import { defaultLearner, defaultLearnerWithout } from '@dialometer/ssl/default-learner';
import { expertsExperiment } from '@dialometer/ssl/engelbrecht/experiment';
import { interactionFeatures } from '@dialometer/ssl/engelbrecht/features';
import { caseOf } from '@dialometer/ssl/engelbrecht/hold-out';
import { defaultCuts } from '@dialometer/ssl/engelbrecht/levels';
import { fitParadise } from '@dialometer/ssl/engelbrecht/paradise';
import { holdOut } from '@dialometer/ssl/evaluation/cross-validation';
import { metricsOf } from '@dialometer/ssl/evaluation/metrics';
import type { FeatureSet, RatedCorpus } from '@dialometer/ssl/learner';
import { baseOf, learnerNamed, METHODS } from '@dialometer/ssl/learners';
import { mean } from '@dialometer/stats/mean';
import { dataFolderIn } from './support/bench.ts';
import { examplesOf, loadCorpora } from './support/rated-corpus.ts';

const dataFolder = dataFolderIn(process.argv.slice(2));
const draws = Number(process.argv[3] ?? 20);

const folders = loadCorpora(dataFolder);
const extracted = new Map<FeatureSet, RatedCorpus[]>();

function corporaIn(features: FeatureSet): RatedCorpus[] {
  const corpora =
    extracted.get(features) ??
    folders.map((folder) => ({ ...folder, examples: examplesOf(folder, features) }));
  extracted.set(features, corpora);
  return corpora;
}

function compareOn(name: string): ComparisonRow[] {
  const contenders = METHODS.map((method) => {
    const isDefault = method.name === defaultLearner.name;
    const learner = isDefault ? defaultLearnerWithout(name) : learnerNamed(method.name);
    const corpora = corporaIn(learner.features);
    const { examples, scale } = corpora.find((corpus) => corpus.name === name)!;
    // The default learner ships with experts from these same corpora.
    const otherCorpora = isDefault ? [] : corpora.filter((corpus) => corpus.name !== name);
    const set = { labelled: examples, unlabelled: [], scale, seed: 1, otherCorpora };
    return { learner, set, base: baseOf(method.name) };
  });
  return compare(contenders, { repeats: draws, seed: 1 });
}

function show(title: string, lines: readonly string[]): void {
  console.log(['', title, ...lines].join('\n'));
}

const figure = (value: number | null) => value?.toFixed(3).replace(/^0/, '') ?? '-';

function showLi(): void {
  const byCorpus = folders.map(({ name }) => compareOn(name));
  const rowsOf = (method: string, labels: number) =>
    byCorpus.map((rows) => rows.find((row) => row.method === method && row.labels === labels)!);
  const across = (method: string, cell: (rows: ComparisonRow[]) => string) =>
    DEFAULT_LABEL_COUNTS.map((labels) => cell(rowsOf(method, labels))).join(' / ');
  const meanOf = (
    rows: ComparisonRow[],
    metric: 'precision' | 'recall' | 'accuracy' | 'f1' | 'auc',
  ) => figure(mean(rows.flatMap((row) => row[metric] ?? [])));
  const names = folders.map(({ name }) => name);

  const aucs = METHODS.map(({ name }) => [
    name,
    ...names.map((_, corpus) => across(name, (rows) => figure(rows[corpus]!.auc))),
    across(name, (rows) => meanOf(rows, 'auc')),
  ]);
  show(
    `AUC at ${DEFAULT_LABEL_COUNTS.join(' / ')} labels`,
    table(['Method', ...names, 'Mean'], aucs),
  );

  const metrics = ['precision', 'recall', 'accuracy', 'f1'] as const;
  const fewest = DEFAULT_LABEL_COUNTS[0]!;
  const table3 = METHODS.map(({ name }) => {
    const rows = rowsOf(name, fewest);
    const tests = rows.map(({ versus }) =>
      versus?.auc && versus.auc.p < 0.05 ? versus.auc.difference.toFixed(3) : '',
    );
    const perCorpus = metrics.map((metric) => rows.map((row) => figure(row[metric])).join(' '));
    return [name, ...perCorpus, ...tests];
  });
  const header = ['Method', ...metrics, ...names];
  show(
    `At ${fewest} labels, corpus by corpus; then AUC less the base's, if p < 0.05`,
    table(header, table3),
  );
}

function showEngelbrecht(): void {
  const corpora = corporaIn(interactionFeatures);
  const cases = corpora.flatMap(({ name, scale, examples }) =>
    examples.map((example) => caseOf(example, defaultCuts(scale), name)),
  );
  show('Mixture of experts', expertsTables(expertsExperiment(cases, 1), 'corpus'));
  const fits = corpora.map(({ name, examples }) => {
    const { rSquared, terms } = fitParadise(examples);
    const strongest = terms
      .slice(0, 3)
      .map((term) => `${term.parameter} ${term.coefficient.toFixed(2)}`);
    return [name, figure(rSquared), strongest.join(', ')];
  });
  show('PARADISE', table(['Corpus', 'R²', 'Strongest coefficients'], fits));
}

/** The mean error over the published splits. */
function gaussianError(method: string, name: string, labels: number): string {
  const read = (file: string) => readFileSync(join(dataFolder, 'ssl', file), 'utf8').trim();
  const labelled = read(`${name}.csv`)
    .split('\n')
    .map((line) => {
      const [rating, ...values] = line.split(',').map(Number) as [number];
      return { values: Float32Array.from(values), system: name, rating, good: rating > 0 };
    });
  const scale = { min: -1, max: 1, threshold: 0 };
  const predict = holdOut(learnerNamed(method), { labelled, unlabelled: [], scale, seed: 1 });
  const splits: number[][] = JSON.parse(read(`${name}.splits.json`))[labels];
  const errors = splits.map((shown) => {
    const hidden = [...labelled.keys()].filter((row) => !shown.includes(row));
    const truth = hidden.map((row) => labelled[row]!.good);
    return 1 - valueOrNull(metricsOf(predict(shown, hidden).pGood, truth).accuracy)!;
  });
  return percent(mean(errors), 1);
}

showLi();
showEngelbrecht();
const errors = ['svm', 's3vm'].map((method) => [
  method,
  gaussianError(method, 'g50c', 50),
  gaussianError(method, 'g241c', 100),
]);
show('Error on two Gaussians', table(['Method', 'g50c, 50 labels', 'g241c, 100 labels'], errors));
