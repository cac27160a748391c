import { counted, listed, money } from '@dialometer/core/phrases';
import { type Ground, grounds } from '@dialometer/core/submission';
import type { BonusOptions, BonusRun } from '@dialometer/pipeline/batches/bonus';
import type { Review, ReviewOptions } from '@dialometer/pipeline/batches/review';
import { InvalidArgumentError } from 'commander';
import { command } from '../command.ts';
import { commaSeparated, option } from '../options.ts';
import {
  asking,
  batchOptions,
  cents,
  type Flags,
  listOption,
  spendingOptions,
  stepOptions,
} from './batch-options.ts';
import { section } from './batch-status.ts';
import { describeCharge } from './publishing.ts';

function ground(text: string): Ground {
  const known = grounds.find((name) => name === text);
  if (known) return known;
  throw new InvalidArgumentError(`Pay can be withheld only for ${listed(grounds, 'or')}.`);
}

export const reviewCommand = command({
  usage: 'hits:review',
  summary: 'Pay everyone who has finished, whether or not their ratings are used',
  examples: [
    'hits:review',
    'hits:review --withhold failed-checks,no-work --ask-return --dry-run',
    'hits:review --rater 60f9a1c2e4b0d5a7c8e9f012',
  ],
  options: [
    ...batchOptions,
    option(
      '--withhold <grounds>',
      `withhold pay where one of these holds: ${grounds.join(', ')}`,
      commaSeparated(ground),
    ),
    option('--ask-return', 'prolific: ask them to return the work, in place of a rejection'),
    option('--message <text>', 'added to what they are told'),
    listOption('--rater <ids>', 'only these; without --withhold, pays them despite an earlier no'),
    ...spendingOptions,
  ],
  async run(context, options: ReviewOptions & Flags) {
    const { reviewHits } = await import('@dialometer/pipeline/batches/review');
    const confirm = asking(context, describeReview);
    return reviewHits(await context.workspace(), { ...stepOptions(options), confirm });
  },
  show: (review, { dryRun }) => [
    ...describeReview(review),
    '',
    dryRun
      ? 'Dry run, as of the last hits:collect: nothing was sent.'
      : `Next: dialometer ${hasFailures(review) ? 'hits:review again, later' : 'hits:status'}`,
  ],
  exitCode: (review) => Number(hasFailures(review)),
});

function hasFailures({ decisions }: Review): boolean {
  return decisions.some(({ outcome }) => outcome === 'failed');
}

function describeReview({ batch, currency, rewardCents, placeCents, decisions, waiting }: Review) {
  const planned = decisions.some(({ outcome }) => outcome === 'planned');
  const failed = decisions.filter(({ outcome }) => outcome === 'failed');
  const good = decisions.filter(({ outcome }) => outcome !== 'failed');
  const paid = good.filter(({ action }) => action === 'pay').length;
  const withheld = good.flatMap((work) =>
    work.action === 'pay' ? [] : [[work.rater, work.action, work.message]],
  );
  return [
    decisions.length === 0
      ? `Batch ${batch} has nothing to review.`
      : `Batch ${batch}: ${planned ? 'this pays' : 'paid'} ${money(rewardCents, currency)} each for ${counted(paid, 'assignment')}, ${money(paid * placeCents, currency)} with fees.`,
    ...section('Pay withheld:', ['rater', 'action', 'they are told'], withheld),
    ...section(
      'Failed:',
      ['rater', 'action', 'why'],
      failed.map(({ rater, action, problem = '' }) => [rater, action, problem]),
    ),
    ...section(
      'Finished, and still not paid (see docs/paying.md):',
      ['rater', 'why'],
      waiting.map(({ rater, why }) => [rater, why]),
    ),
  ];
}

export const bonusCommand = command({
  usage: 'hits:bonus',
  summary: 'Pay a bonus, once for each rater and reason',
  examples: [
    'hits:bonus --amount 0.50 --reason "The task took longer than we said" --budget 200',
    'hits:bonus --amount 1 --reason "Thank you for the bug report" --rater 60f9a1c2e4b0d5a7c8e9f012',
  ],
  options: [
    ...batchOptions,
    option('--amount <amount>', 'for each rater', cents).makeOptionMandatory(),
    option('--reason <text>', 'what it is for').makeOptionMandatory(),
    listOption('--rater <ids>', 'who gets it (default: everyone whose work is approved)'),
    option('--resend', 'send those of unknown outcome again, having seen that they are unpaid'),
    ...spendingOptions,
  ],
  async run(
    context,
    { amount, ...options }: Omit<BonusOptions, 'cents'> & Flags & { amount: number },
  ) {
    const { payBonuses } = await import('@dialometer/pipeline/batches/bonus');
    const confirm = asking(context, describeBonuses);
    return payBonuses(await context.workspace(), {
      ...stepOptions(options),
      cents: amount,
      confirm,
    });
  },
  show: (run, { dryRun }) => [
    ...describeBonuses(run),
    dryRun && 'Dry run, as of the last hits:collect: nothing was sent.',
  ],
  exitCode: ({ bonuses }) => Number(bonuses.some(({ outcome }) => /failed|unknown/.test(outcome))),
});

function describeBonuses({ batch, cents, charge, bonuses }: BonusRun) {
  if (bonuses.length === 0) return [`Batch ${batch} has no approved work yet: see hits:review.`];
  const count = (wanted: string) => bonuses.filter(({ outcome }) => outcome === wanted).length;
  const first = count('planned') > 0 ? `${count('planned')} to pay` : `${count('paid')} paid`;
  const others = ['skipped', 'failed', 'unknown'].map((outcome) => `${count(outcome)} ${outcome}`);
  return [
    `Bonuses of ${money(cents, charge.currency)} in batch ${batch}: ${[first, ...others].join(', ')}.`,
    count('planned') > 0 && describeCharge(charge),
    ...section(
      'Not paid now:',
      ['rater', 'outcome', 'why'],
      bonuses.flatMap(({ rater, outcome, note }) => (note ? [[rater, outcome, note]] : [])),
    ),
  ];
}
