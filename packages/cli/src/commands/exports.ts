import { counted } from '@dialometer/core/phrases';
import type { ExportLabelsOptions } from '@dialometer/pipeline/export/export-labels';
import { type Command, command } from '../command.ts';
import { option, scopeOptions } from '../options.ts';

const destinationOptions = [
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
    unlabelled > 0 && model === 0 && 'Next: ssl:autolabel labels the rest.',
  ],
});

export const exportCommands: Command[] = [labelsExport];
