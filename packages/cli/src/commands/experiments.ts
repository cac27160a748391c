import { join } from 'node:path';
import { groupBy } from '@dialometer/core/collections';
import { counted, listed, percent } from '@dialometer/core/phrases';
import type { CompareOptions, Comparison } from '@dialometer/pipeline/experiments/compare';
import type { ExpertsOptions } from '@dialometer/pipeline/experiments/experts';
import type { ScopeOptions } from '@dialometer/pipeline/scope/scope';
import { InvalidArgumentError } from 'commander';
import { type Command, command } from '../command.ts';
import {
  commaSeparated,
  decimal,
  integer,
  option,
  scopeOptions,
  seedOption,
} from '../options/common.ts';
import { type MethodOptions, methodOptions, methodSettingsOf } from '../options/methods.ts';
import {
  comparisonTable,
  expertsTables,
  figure,
  paradiseTable,
} from '../output/experiment-tables.ts';
import { next } from '../output/lines.ts';
import { table } from '../output/table.ts';

const compareCommand = command({
  usage: 'ssl:compare',
  summary: 'Hide most human labels and measure how well each method recovers them',
  examples: [
    'ssl:compare --labels 14,50,150 --repeats 20',
    'ssl:compare --rates 0.003,0.01,0.03,0.1 --figures figures',
    'ssl:compare --methods co-training,s3vm --inner svm',
  ],
  options: [
    option(
      '--labels <counts>',
      'labels to train on (default: 14,50,150)',
      commaSeparated(integer(2)),
    ),
    option(
      '--rates <shares>',
      'the same, as shares of the labelled dialogs',
      commaSeparated(decimal(0, 1)),
    ),
    option('--repeats <n>', 'draws at each size (default: 10)', integer(1, 1000)),
    option('--methods <names>', 'only these, with their supervised bases', commaSeparated(String)),
    option('--figures <folder>', 'write the learning curves there, as SVG'),
    seedOption,
    ...scopeOptions,
    ...methodOptions,
  ],
  async run(context, options: CompareOptions & MethodOptions & { figures?: string }) {
    const { compareMethods } = await import('@dialometer/pipeline/experiments/compare');
    const settings = methodSettingsOf(options);
    const comparison = await compareMethods(await context.workspace(), { ...options, settings });
    const figures = options.figures ? await writeFigures(comparison, options.figures) : [];
    return { ...comparison, figures };
  },
  show: ({ corpus, question, dialogs, goodShare, majorityAccuracy, repeats, results, figures }) => [
    `"${corpus}" has ${counted(dialogs, 'dialog')} labelled for "${question}", ${percent(goodShare)} of them good.`,
    `Always guessing the majority has an accuracy of ${majorityAccuracy.toFixed(3)} and an AUC of 0.500.`,
    ...[...groupBy(results, ({ labels }) => labels)].flatMap(([labels, rows]) => [
      '',
      `${counted(labels, 'label')} (${percent(labels / dialogs, 1)}): mean of ${counted(repeats, 'draw')}, ± one standard error`,
      ...comparisonTable(rows),
    ]),
    '',
    figures.length > 0 && `Wrote ${listed(figures)}.`,
    next('ssl:autolabel', 'with --method if another did clearly better than the default'),
  ],
});

const expertsCommand = command({
  usage: 'ssl:experts',
  summary: 'Test how well experts from some corpora or systems predict the ratings of others',
  examples: ['ssl:experts', 'ssl:experts --corpus calls --cuts calls=2.5:4.5'],
  options: [
    option(
      '--cuts <corpus=a:b,...>',
      'the ratings from which a dialog has level 2 and 3',
      parseCuts,
    ),
    seedOption,
    ...scopeOptions,
  ],
  async run(context, options: ExpertsOptions) {
    const { compareExperts } = await import('@dialometer/pipeline/experiments/experts');
    return compareExperts(await context.workspace(), options);
  },
  show: (result) => [
    ...table(
      [`Expert's ${result.by}`, 'Cut points', 'Level 1', 'Level 2', 'Level 3'],
      result.sources.map(({ name, cuts, levels }) => [name, cuts.join(' and '), ...levels]),
    ),
    ...expertsTables(result, result.by),
    '',
    'MAE is the mean absolute error, in levels.',
    next('ssl:autolabel --method mixture-of-experts'),
  ],
});

const paradiseCommand = command({
  usage: 'ssl:paradise',
  summary: 'Show which traits of a dialog go with a higher or lower rating',
  examples: ['ssl:paradise'],
  options: scopeOptions,
  async run(context, options: ScopeOptions) {
    const { paradise } = await import('@dialometer/pipeline/experiments/paradise');
    return paradise(await context.workspace(), options);
  },
  show: ({ question, dialogs, rSquared, adjustedRSquared, terms, leftOut }) => [
    `Over ${counted(dialogs, 'labelled dialog')}, these parameters explain ${percent(rSquared)} of the variance in "${question}" (R² ${figure(rSquared)}, adjusted ${figure(adjustedRSquared)}).`,
    '',
    ...paradiseTable(terms),
    '',
    'A coefficient is the change in the rating for one more of the parameter, both in standard deviations. It shows a link, not a cause.',
    ...[...groupBy(leftOut, ({ reason }) => reason)].map(
      ([reason, all]) => `Left out (${reason}): ${listed(all.map(({ parameter }) => parameter))}.`,
    ),
  ],
});

async function writeFigures(comparison: Comparison, folder: string): Promise<string[]> {
  const { liFigures } = await import('@dialometer/web/figures/li-figures');
  const { writeFileAtomically } = await import('@dialometer/formats/output/atomic-file');
  const figures = Object.entries(liFigures(comparison));
  for (const [name, svg] of figures) await writeFileAtomically(join(folder, name), svg);
  return figures.map(([name]) => join(folder, name));
}

function parseCuts(text: string): ExpertsOptions['cuts'] {
  const entryOf = (entry: string) => {
    const [, corpus, fair, good] = /^(.+)=(-?[\d.]+):(-?[\d.]+)$/.exec(entry) ?? [];
    if (corpus) return [corpus, [Number(fair), Number(good)]];
    throw new InvalidArgumentError('Give a corpus and two numbers, as in calls=2.5:3.5.');
  };
  return Object.fromEntries(commaSeparated(entryOf)(text));
}

export const experimentCommands: Command[] = [compareCommand, expertsCommand, paradiseCommand];
