import { counted } from '@dialometer/core/phrases';
import type { ExportDialogsOptions } from '@dialometer/pipeline/export/export-dialogs';
import type { ExportLabelsOptions } from '@dialometer/pipeline/export/export-labels';
import type { ExportRatingsOptions } from '@dialometer/pipeline/export/export-ratings';
import { type Command, command } from '../command.ts';
import { corpusOption, option, periodOptions, scopeOptions } from '../options/common.ts';
import { next } from '../output/lines.ts';

const destinationOptions = [
  ...periodOptions,
  option('--out <file>', 'the file to write: .csv or .jsonl').makeOptionMandatory(),
  option('--format <name>', "where the file's name does not say").choices(['csv', 'jsonl']),
];

const labelsExport = command({
  usage: 'labels:export',
  summary: "Write each dialog's label to a file",
  examples: ['labels:export --out labels.csv'],
  options: [
    ...destinationOptions,
    ...scopeOptions,
    option('--question <id>', 'another question than the target'),
  ],
  async run({ workspace }, options: ExportLabelsOptions) {
    const { exportLabels } = await import('@dialometer/pipeline/export/export-labels');
    return exportLabels(await workspace(), options);
  },
  show: ({ out, question, human, model, unlabelled }) => [
    `Wrote ${counted(human, 'human label')} and ${counted(model, 'model label')} for "${question}" to ${out}.`,
    unlabelled > 0 && `Left out ${counted(unlabelled, 'dialog')} without a label.`,
    model > 0 &&
      'Counting model labels misstates the share of good dialogs: report corrects for that.',
    unlabelled > 0 && model === 0 && next('ssl:autolabel', 'to label the rest'),
  ],
});

const corpusExport = command({
  usage: 'corpus:export',
  summary: 'Write the dialogs to a file',
  examples: ['corpus:export --out dialogs.jsonl', 'corpus:export --out turns.csv'],
  options: [...destinationOptions, corpusOption],
  async run({ workspace }, options: ExportDialogsOptions) {
    const { exportDialogs } = await import('@dialometer/pipeline/export/export-dialogs');
    return exportDialogs(await workspace(), options);
  },
  show: ({ out, dialogs }) => [`Wrote ${counted(dialogs, 'dialog')} to ${out}, unmasked.`],
});

const ratingsExport = command({
  usage: 'ratings:export',
  summary: 'Write every rating to a file',
  examples: ['ratings:export --out ratings.csv', 'ratings:export --out ratings.jsonl --real-ids'],
  options: [
    ...destinationOptions,
    ...scopeOptions,
    option('--real-ids', "raters' own ids, in place of pseudonyms"),
  ],
  async run({ workspace }, options: ExportRatingsOptions) {
    const { exportRatings } = await import('@dialometer/pipeline/export/export-ratings');
    return exportRatings(await workspace(), options);
  },
  show: ({ out, ratings, superseded }, { realIds }) => [
    `Wrote ${counted(ratings, 'rating')} to ${out}, with ${realIds ? "raters' own ids" : 'pseudonyms for raters'}.`,
    superseded > 0 &&
      `Left out ${counted(superseded, 'rating')} of questions that have since changed; sql can read them.`,
  ],
});

export const exportCommands: Command[] = [labelsExport, corpusExport, ratingsExport];
