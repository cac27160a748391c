import { counted, money } from '@dialometer/core/phrases';
import { usesOurPage } from '@dialometer/crowd/platforms/paid-platforms';
import type { Charge } from '@dialometer/pipeline/batches/budget';
import type { Publication } from '@dialometer/pipeline/batches/publication';
import type { PublishOptions } from '@dialometer/pipeline/batches/publish';
import type { TopUp, TopUpOptions } from '@dialometer/pipeline/batches/top-up';
import { command } from '../command.ts';
import { option } from '../options.ts';
import {
  asking,
  batchOptions,
  compositionOptions,
  type Flags,
  spendingOptions,
  stepOptions,
  termsOptions,
} from './batch-options.ts';

export const publishCommand = command({
  usage: 'hits:publish',
  summary: 'Publish dialogs for people to rate',
  examples: [
    'hits:publish --sample 100 --raters 3',
    'hits:publish --platform prolific --sample 200 --checks 2 --url https://rate.example.org --dry-run',
    'hits:publish --unsure --raters 2',
  ],
  options: [
    ...compositionOptions,
    ...termsOptions('direct'),
    option('--url <address>', 'where raters reach serve (default: http://127.0.0.1:8080)'),
    option('--invited-only', 'direct: admit only those with a personal invitation'),
    option('--participant-param <name>', 'direct: where a panel’s link carries the rater’s id'),
    option('--completion-code <code>', 'direct: shown to raters who have finished'),
    option('--completion-url <address>', 'direct: where they go next; may hold {participant}'),
    option('--endpoint <address>', 'the platform’s API; mturk has no default'),
    option('--name <text>', 'a name for the batch; a new one publishes the same request again'),
    ...spendingOptions,
  ],
  async run(context, options: PublishOptions & Flags) {
    const { publishHits } = await import('@dialometer/pipeline/batches/publish');
    const remedy = 'Add --yes and --budget to go ahead, or --dry-run to look only.';
    const confirm = asking(
      context,
      (plan: Publication) => [...describePublication(plan), needsServer(plan)],
      remedy,
    );
    return publishHits(await context.workspace(), { ...stepOptions(options), confirm });
  },
  show: (publication) => [...describePublication(publication), '', ...showOutcome(publication)],
});

export function describePublication(publication: Publication) {
  const { platform, dialogs, hits, raters, minutes, cost } = publication;
  const size = `${counted(dialogs, 'dialog')} in ${counted(hits, 'HIT')} on ${platform}, ${counted(raters, 'rater')} each. A HIT takes about ${counted(minutes, 'minute')}.`;
  if (!cost) return [size];
  const amount = (cents: number) => money(cents, cost.currency);
  return [
    size,
    `  Reward  ${amount(cost.rewardCents)} a HIT, which is ${amount(cost.hourlyCents)} an hour`,
    `  Cost    ${amount(cost.totalCents)}, of which ${amount(cost.feesCents)} is fees`,
    `  Budget  ${amount(cost.budgetCents)}`,
  ];
}

function needsServer({ platform, publicUrl }: Publication) {
  return (
    platform !== 'direct' &&
    usesOurPage(platform) &&
    `Raters come at once, so serve must be running at ${publicUrl}.`
  );
}

function showOutcome(publication: Publication) {
  const { outcome, batch, platform, link, invitedOnly } = publication;
  if (outcome === 'planned') {
    return [
      batch !== null && `This would finish publishing batch ${batch}.`,
      'Dry run: nothing was sent or stored.',
      platform !== 'direct' && batch === null && 'Fees are the list price, without VAT.',
    ];
  }
  if (outcome === 'published-before') {
    return [
      `This was published before, as batch ${batch}, so nothing was ${platform === 'direct' ? 'added' : 'spent'} now.`,
      platform === 'direct' && `  ${link}`,
      'To publish another batch like it, add a new --name.',
    ];
  }
  if (platform !== 'direct') {
    return [
      `Published batch ${batch}.`,
      needsServer(publication),
      'Next: dialometer hits:collect, once raters have worked',
    ];
  }
  return invitedOnly
    ? [`Published batch ${batch}.`, 'Next: dialometer hits:invite, then dialometer serve']
    : [`Published batch ${batch}. Give raters this link:`, `  ${link}`, 'Next: dialometer serve'];
}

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
    topUp.outcome === 'planned' ? 'Dry run: nothing was changed.' : 'Next: dialometer hits:status',
  ],
});

function describeTopUp({ batch, outcome, places, beyondLimit, charge }: TopUp) {
  const verb = outcome === 'done' ? 'Added' : 'This adds';
  return [
    places > 0
      ? `${verb} ${counted(places, 'place')} to batch ${batch}.`
      : `Batch ${batch} gets no more places. labels:validate decides which ratings are used.`,
    places > 0 && charge !== null && describeCharge(charge),
    beyondLimit > 0 &&
      `${counted(beyondLimit, 'more place')} would pass the platform’s limit for a HIT. Use hits:publish --unsure.`,
  ];
}

export function describeCharge({ currency, costCents, committedCents, budgetCents }: Charge) {
  const amount = (cents: number) => money(cents, currency);
  return `That is ${amount(costCents)} with fees, and brings the batch to ${amount(committedCents)} of its budget of ${amount(budgetCents)}.`;
}
