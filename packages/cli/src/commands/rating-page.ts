import { counted, numeral } from '@dialometer/core/phrases';
import { DEFAULT_PORT } from '@dialometer/pipeline/batches/link';
import type { InviteOptions } from '@dialometer/pipeline/rating/invite';
import type { HitPreviewOptions } from '@dialometer/pipeline/rating/preview-hit';
import type { MaskingPreviewOptions } from '@dialometer/pipeline/rating/preview-masking';
import type { ServerOptions } from '@dialometer/web/server/start-server';
import { InvalidArgumentError } from 'commander';
import { type Command, command } from '../command.ts';
import { batchOptions, compositionOptions, type Flags, stepOptions } from '../options/batches.ts';
import { corpusOption, integer, option } from '../options/common.ts';
import { FIRST_BATCH, next } from '../output/lines.ts';
import { table } from '../output/table.ts';

function pathPrefix(text: string): string {
  if (/^(\/[\w~-][\w.~-]*)*\/?$/.test(text)) return text.replace(/\/$/, '');
  throw new InvalidArgumentError('Give a path such as /ratings.');
}

const serve = command({
  usage: 'serve',
  summary: 'Serve the rating pages and the dashboard',
  examples: ['serve', 'serve --port 9000 --path-prefix /ratings'],
  options: [
    option('--port <n>', 'the port; 0 picks a free one', integer(0, 65_535)).default(DEFAULT_PORT),
    option('--host <address>', 'the address to listen on').default('127.0.0.1'),
    option('--path-prefix <path>', 'for a proxy that passes its prefix on', pathPrefix),
  ],
  async run(context, options: ServerOptions) {
    const { startServer } = await import('@dialometer/web/server/start-server');
    const { openBatches } = await import('@dialometer/pipeline/rating/invite');
    const workspace = await context.workspace();
    const { close, ...addresses } = await startServer(workspace, options);
    context.keepRunning(close);
    return { ...addresses, batches: await openBatches(workspace, addresses.url) };
  },
  show: ({ url, dashboard, batches }) => [
    `Listening on ${url}. Stop with Ctrl-C: raters lose nothing.`,
    `Dashboard, for you alone: ${dashboard}`,
    ...batches.map(({ batch, link }) => `Batch ${batch}: ${link}`),
    batches.length === 0 ? next(FIRST_BATCH, 'gives a link for raters') : next('hits:status'),
  ],
});

const previewHit = command({
  usage: 'hits:preview',
  summary: 'Write a HIT to a file as raters would see it, without publishing anything',
  examples: ['hits:preview', 'hits:preview --sample 100 --checks 1 --hit 3 --out third.html'],
  options: [
    ...compositionOptions,
    option('--hit <n>', 'which of the HITs to show', integer(1)).default(1),
    option('--platform <name>', 'show the page of this platform, such as mturk (default: direct)'),
    option('--out <file>', 'the page to write').default('hit-preview.html'),
  ],
  async run(context, options: HitPreviewOptions & Flags) {
    const { previewHit } = await import('@dialometer/pipeline/rating/preview-hit');
    return previewHit(await context.workspace(), stepOptions(options));
  },
  show: ({ file, hit, hits, dialogs }) => [
    `Wrote HIT ${hit} of ${hits} to ${file}. Raters are not told any of this:`,
    '',
    ...table(
      ['Dialog', 'System', 'Gold', 'Attention check'],
      dialogs.map(({ id = '', system = '', gold, attentionCheck }) => [
        id,
        system,
        gold ? 'yes' : 'no',
        attentionCheck ? 'yes' : 'no',
      ]),
    ),
    '',
    next(FIRST_BATCH, 'once the file looks right in a browser'),
  ],
});

const invite = command({
  usage: 'hits:invite <names...>',
  summary: 'Make a personal link to a direct batch for each rater',
  examples: ['hits:invite rater-1 rater-2 rater-3'],
  options: batchOptions,
  async run(context, options: Omit<InviteOptions, 'names'>) {
    const { inviteRaters } = await import('@dialometer/pipeline/rating/invite');
    return inviteRaters(await context.workspace(), { ...options, names: context.args });
  },
  show: ({ batch, invitations }) => [
    ...table(
      ['Rater', `Link to batch ${batch}`],
      invitations.map(({ name, link }) => [name, link]),
    ),
    '',
    'Whoever has a link rates under that name, so send each rater only their own.',
    next('serve'),
  ],
});

const previewMasking = command({
  usage: 'masking:preview',
  summary: 'Show what masking hides from raters',
  examples: ['masking:preview', 'masking:preview --sample 50000 --examples 20'],
  options: [
    corpusOption,
    option('--sample <n>', 'how many dialogs to read (default: 5000)', integer(1)),
    option('--examples <n>', 'how many to show of each kind (default: 3)', integer(0, 1000)),
  ],
  async run(context, options: MaskingPreviewOptions) {
    const { previewMasking } = await import('@dialometer/pipeline/rating/preview-masking');
    return previewMasking(await context.workspace(), options);
  },
  show: ({ dialogs, kinds }) => [
    `Read ${numeral(dialogs.read)} of ${counted(dialogs.total, 'dialog')}. Masking changes ${counted(dialogs.masked, 'dialog')}.`,
    ...kinds.flatMap(({ name, count, examples }) => [
      '',
      `[${name}], ${counted(count, 'time')}`,
      ...(examples.length === 0
        ? []
        : table(
            ['Dialog', 'Hidden', 'Raters see'],
            examples.map(({ dialog, found, shown }) => [dialog, found, shown]),
          )),
    ]),
    '',
    'To hide more, add patterns as docs/privacy.md shows.',
    next('hits:preview'),
  ],
});

export const ratingPageCommands: Command[] = [previewHit, previewMasking, invite, serve];
