import { counted, percent } from '@dialometer/core/phrases';
import type { AutolabelOptions } from '@dialometer/pipeline/labelling/autolabel';
import type { ScopeOptions } from '@dialometer/pipeline/scope/scope';
import type { ShardOptions } from '@dialometer/pipeline/shards/runner';
import type { WorkerOptions } from '@dialometer/pipeline/shards/worker';
import { type Command, command } from '../command.ts';
import { decimal, integer, option, scopeOptions, seedOption } from '../options/common.ts';
import { type MethodOptions, methodOptions, methodSettingsOf } from '../options/methods.ts';
import { describeLabels, describeQuality } from '../output/labelling-summary.ts';
import { next, orElse } from '../output/lines.ts';

const threadsOption = option(
  '--threads <n>',
  'threads for a large corpus (default: up to 4)',
  integer(1, 256),
);

const autolabelCommand = command({
  usage: 'ssl:autolabel',
  summary: 'Learn from the human labels and label every other dialog',
  examples: ['ssl:autolabel', 'ssl:autolabel --target-accuracy 0.9', 'ssl:autolabel --method s3vm'],
  options: [
    option(
      '--method <name>',
      'prior-informed (the default), co-training, s3vm or another in docs/papers.md',
    ),
    option(
      '--target-accuracy <share>',
      'label only where held-out evidence supports this accuracy',
      decimal(0.5, 1),
    ),
    seedOption,
    threadsOption,
    ...scopeOptions,
    ...methodOptions,
  ],
  async run(context, options: AutolabelOptions & MethodOptions) {
    const { autolabel } = await import('@dialometer/pipeline/labelling/autolabel');
    return autolabel(await context.workspace(), {
      ...options,
      settings: methodSettingsOf(options),
    });
  },
  show: (result) => [
    ...describeLabels(result),
    '',
    ...describeQuality(result),
    '',
    next('report --out report.html'),
    orElse('labels:export --out labels.csv'),
  ],
});

const predictCommand = command({
  usage: 'ssl:predict',
  summary: 'Label newly imported dialogs with the stored model, without training again',
  examples: ['ssl:predict'],
  options: [threadsOption, ...scopeOptions],
  async run(context, options: ScopeOptions & ShardOptions) {
    const { labelNewDialogs } = await import('@dialometer/pipeline/labelling/autolabel');
    return labelNewDialogs(await context.workspace(), options);
  },
  show: (result) => [
    `The model made predictions for ${counted(result.added, 'new dialog')}.`,
    ...describeLabels(result),
  ],
});

const explainCommand = command({
  usage: 'ssl:explain <dialog-ids...>',
  summary: "Show the features that drove the model's prediction for a dialog",
  examples: ['ssl:explain call-17 call-42'],
  options: scopeOptions,
  async run(context, options: ScopeOptions) {
    const { explainDialogs } = await import('@dialometer/pipeline/labelling/explain');
    return explainDialogs(await context.workspace(), { ...options, dialogs: context.args });
  },
  show: (explanations) =>
    explanations.flatMap(({ dialog, pGood, reasons }) => [
      `${dialog}: ${percent(pGood)} likely to be good`,
      ...reasons.map(({ feature, effect }) => `  ${effect > 0 ? 'better' : 'worse '}  ${feature}`),
    ]),
});

const workerCommand = command({
  usage: 'worker',
  summary: 'Share the work of ssl:autolabel and judge:run on the PostgreSQL server in DATABASE_URL',
  examples: ['worker --threads 8'],
  options: [
    threadsOption,
    option('--judge-endpoint <url>', 'also call the judge that runs at this endpoint'),
  ],
  async run(context, options: WorkerOptions) {
    const { startWorker } = await import('@dialometer/pipeline/shards/worker');
    const { threads, stop } = await startWorker(await context.workspace(), options);
    context.keepRunning(stop);
    return { threads };
  },
  show: ({ threads }) => [`Waiting for work with ${counted(threads, 'thread')}. Ctrl-C stops.`],
});

export const labellingCommands: Command[] = [
  autolabelCommand,
  predictCommand,
  explainCommand,
  workerCommand,
];
