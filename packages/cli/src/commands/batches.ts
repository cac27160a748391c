import { counted } from '@dialometer/core/phrases';
import type { BatchOptions } from '@dialometer/pipeline/batches/choose-batch';
import { type Command, command } from '../command.ts';
import { batchOptions } from '../options/batches.ts';
import { describeBatches } from '../output/batch-summary.ts';
import { bonusCommand, reviewCommand } from './paying.ts';
import { publishCommand, topUpCommand } from './publishing.ts';
import { rehearseCommand } from './rehearsal.ts';

const status = command({
  usage: 'hits:status',
  summary: 'Show progress, spending, and who has finished but is unpaid',
  examples: ['hits:status', 'hits:status --batch 2'],
  options: batchOptions,
  async run({ workspace }, options: BatchOptions) {
    const { hitStatus } = await import('@dialometer/pipeline/batches/status');
    return hitStatus(await workspace(), options);
  },
  show: ({ batches }, { batch }) => describeBatches(batches, batch !== undefined),
});

const collect = command({
  usage: 'hits:collect',
  summary: 'Fetch new work from the platform, and open the rounds that are due',
  examples: ['hits:collect', 'hits:collect --batch 2'],
  options: batchOptions,
  async run({ workspace }, options: BatchOptions) {
    const { collectHits } = await import('@dialometer/pipeline/batches/collect');
    return collectHits(await workspace(), options);
  },
  show: ({ collected, batches }, { batch }) => [
    ...(collected > 0 ? [`Collected ${counted(collected, 'new assignment')}.`, ''] : []),
    ...describeBatches(batches, batch !== undefined),
  ],
});

const close = command({
  usage: 'hits:close',
  summary: 'Let no new raters into a batch; those at work can finish',
  examples: ['hits:close', 'hits:close --batch 2'],
  options: batchOptions,
  async run({ workspace }, options: BatchOptions) {
    const { closeHits } = await import('@dialometer/pipeline/batches/close');
    return closeHits(await workspace(), options);
  },
  show: (batch) => describeBatches([batch], false),
});

export const batchCommands: Command[] = [
  rehearseCommand,
  publishCommand,
  status,
  collect,
  topUpCommand,
  reviewCommand,
  bonusCommand,
  close,
];
