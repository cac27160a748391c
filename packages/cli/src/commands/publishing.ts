import { CONTENT_WARNINGS, DEFAULT_APPROVAL_RATE } from '@dialometer/core/recruitment';
import { warn } from '@dialometer/core/reporter';
import { ranges } from '@dialometer/pipeline/batches/limits';
import type { TopUpOptions } from '@dialometer/pipeline/batches/top-up';
import type { Publication } from '@dialometer/pipeline/publishing/publication';
import type { PublishOptions } from '@dialometer/pipeline/publishing/publish';
import { command } from '../command.ts';
import {
  asking,
  batchOptions,
  compositionOptions,
  type Flags,
  spendingOptions,
  stepOptions,
  termsOptions,
} from '../options/batches.ts';
import { decimal, integer, listOption, option } from '../options/common.ts';
import { next } from '../output/lines.ts';
import {
  describeHidden,
  describeOutcome,
  describePublication,
  describeTopUp,
  needsServer,
} from '../output/publication-summary.ts';

export const publishCommand = command({
  usage: 'hits:publish',
  summary: 'Publish dialogs for people to rate',
  examples: [
    'hits:publish --sample 100 --raters 3',
    'hits:publish --platform prolific --sample 200 --checks 2 --url https://rate.example.org --dry-run',
    'hits:publish --until-decided --candidate v2 --baseline v1 --sample 800',
    'hits:publish --daily 10',
    'hits:publish --unsure --raters 2',
  ],
  options: [
    ...compositionOptions,
    option('--until-decided', 'open --sample in rounds, and stop once the comparison is clear'),
    option('--candidate <system>', 'with --until-decided: the system to check'),
    option('--baseline <system>', 'with --until-decided: the system to compare it with'),
    option(
      '--margin <share>',
      'with --until-decided: how much worse the candidate may be (default: 0)',
      decimal(0),
    ),
    option(
      '--daily <n>',
      'direct: draw this many of each day’s dialogs, by default for one rater',
      integer(...ranges.daily),
    ),
    ...termsOptions('direct'),
    option('--url <address>', 'where raters reach serve (default: http://127.0.0.1:8080)'),
    option('--invited-only', 'direct: admit only those with a personal invitation'),
    option('--participant-param <name>', 'direct: where a panel’s link carries the rater’s id'),
    option('--completion-code <code>', 'direct: shown to raters who have finished'),
    option('--completion-url <address>', 'direct: where they go next; may hold {participant}'),
    option(
      '--fluent-in <language>',
      'prolific: recruit fluent speakers of this, or of "any" (default: the questionnaire’s)',
    ),
    listOption('--countries <codes>', 'prolific: recruit only residents of these, such as US,GB'),
    option(
      '--approval-rate <percent>',
      `recruit only raters with this much of their work approved (default: ${DEFAULT_APPROVAL_RATE})`,
      integer(...ranges.approvalRate),
    ),
    option('--content-warning <kind>', 'prolific: warn raters of what the dialogs hold').choices(
      CONTENT_WARNINGS,
    ),
    option('--project <name>', 'prolific: the project or workspace that pays, by title or id'),
    option('--endpoint <address>', 'the platform’s API; mturk has no default'),
    option('--name <text>', 'a name for the batch; a new one publishes the same request again'),
    ...spendingOptions,
  ],
  async run(context, options: PublishOptions & Flags) {
    const { publishHits } = await import('@dialometer/pipeline/publishing/publish');
    const remedy = 'Add --yes and --budget to go ahead, or --dry-run to look only.';
    const confirm = asking(
      context,
      (plan: Publication) => [...describePublication(plan), needsServer(plan)],
      remedy,
    );
    return publishHits(await context.workspace(), {
      ...stepOptions(options),
      confirm,
      onHidden: (hidden) => warn(context.reporter, describeHidden(hidden)),
    });
  },
  show: (publication) => [...describePublication(publication), '', ...describeOutcome(publication)],
});

export const topUpCommand = command({
  usage: 'hits:topup',
  summary: 'Add the places that bring each dialog back to its number of used ratings',
  examples: ['hits:topup --dry-run', 'hits:topup --batch 2 --budget 150'],
  options: [...batchOptions, ...spendingOptions],
  async run(context, options: TopUpOptions & Flags) {
    const { topUpHits } = await import('@dialometer/pipeline/batches/top-up');
    const confirm = asking(context, describeTopUp);
    return topUpHits(await context.workspace(), { ...stepOptions(options), confirm });
  },
  show: (topUp) => [
    ...describeTopUp(topUp),
    topUp.outcome === 'planned' ? 'Dry run: nothing was changed.' : next('hits:status'),
  ],
});
