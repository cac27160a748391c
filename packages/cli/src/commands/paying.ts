import { listed } from '@dialometer/core/phrases';
import { GROUNDS, type Ground } from '@dialometer/core/submission';
import type { BonusOptions } from '@dialometer/pipeline/paying/bonus';
import type { Review, ReviewOptions } from '@dialometer/pipeline/paying/review';
import { InvalidArgumentError } from 'commander';
import { command } from '../command.ts';
import {
  asking,
  batchOptions,
  cents,
  type Flags,
  spendingOptions,
  stepOptions,
} from '../options/batches.ts';
import { commaSeparated, listOption, option } from '../options/common.ts';
import { next } from '../output/lines.ts';
import { describeBonuses, describeReview } from '../output/payment-summary.ts';

const DRY_RUN = 'Dry run, as of the last hits:collect: nothing was sent.';

function ground(text: string): Ground {
  const known = GROUNDS.find((name) => name === text);
  if (known) return known;
  throw new InvalidArgumentError(`Pay can be withheld only for ${listed(GROUNDS, 'or')}.`);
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
      `withhold pay where one of these holds: ${GROUNDS.join(', ')}`,
      commaSeparated(ground),
    ),
    option('--ask-return', 'prolific: ask them to return the work, in place of a rejection'),
    option('--message <text>', 'added to what they are told'),
    listOption('--rater <ids>', 'only these; without --withhold, pays them despite an earlier no'),
    ...spendingOptions,
  ],
  async run(context, options: ReviewOptions & Flags) {
    const { reviewHits } = await import('@dialometer/pipeline/paying/review');
    const confirm = asking(context, describeReview);
    return reviewHits(await context.workspace(), { ...stepOptions(options), confirm });
  },
  show: (review, { dryRun }) => [
    ...describeReview(review),
    '',
    dryRun ? DRY_RUN : afterReview(review),
  ],
  exitCode: (review) => Number(hasFailures(review)),
});

function afterReview(review: Review) {
  return hasFailures(review)
    ? next(`hits:review --batch ${review.batch}`, 'later')
    : next('hits:status');
}

function hasFailures({ decisions }: Review): boolean {
  return decisions.some(({ outcome }) => outcome === 'failed');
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
    option(
      '--amount <amount>',
      'the bonus for each rater, such as 0.50',
      cents,
    ).makeOptionMandatory(),
    option('--reason <text>', 'what the bonus is for').makeOptionMandatory(),
    listOption('--rater <ids>', 'who gets it (default: everyone whose work is approved)'),
    option('--resend', 'send those of unknown outcome again, having seen that they are unpaid'),
    ...spendingOptions,
  ],
  async run(
    context,
    { amount, ...options }: Omit<BonusOptions, 'cents'> & Flags & { amount: number },
  ) {
    const { payBonuses } = await import('@dialometer/pipeline/paying/bonus');
    const confirm = asking(context, describeBonuses);
    return payBonuses(await context.workspace(), {
      ...stepOptions(options),
      cents: amount,
      confirm,
    });
  },
  show: (run, { dryRun }) => [...describeBonuses(run), dryRun && DRY_RUN],
  exitCode: ({ bonuses }) =>
    Number(bonuses.some(({ outcome }) => outcome === 'failed' || outcome === 'unknown')),
});
