import { counted, money } from '@dialometer/core/phrases';
import type { BonusRun } from '@dialometer/pipeline/paying/bonus';
import type { Review } from '@dialometer/pipeline/paying/review';
import { describeCharge } from './publication-summary.ts';
import { titledTable } from './table.ts';

export function describeReview({
  batch,
  currency,
  rewardCents,
  placeCents,
  decisions,
  waiting,
}: Review) {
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
    ...titledTable('Pay withheld:', ['rater', 'action', 'they are told'], withheld),
    ...titledTable(
      'Failed:',
      ['rater', 'action', 'why'],
      failed.map(({ rater, action, problem = '' }) => [rater, action, problem]),
    ),
    ...titledTable(
      'Finished, and still not paid (see docs/paying.md):',
      ['rater', 'why'],
      waiting.map(({ rater, why }) => [rater, why]),
    ),
  ];
}

export function describeBonuses({ batch, cents, charge, bonuses }: BonusRun) {
  if (bonuses.length === 0) return [`Batch ${batch} has no approved work yet: see hits:review.`];
  const count = (wanted: string) => bonuses.filter(({ outcome }) => outcome === wanted).length;
  const first = count('planned') > 0 ? `${count('planned')} to pay` : `${count('paid')} paid`;
  const others = ['skipped', 'failed', 'unknown'].map((outcome) => `${count(outcome)} ${outcome}`);
  return [
    `Bonuses of ${money(cents, charge.currency)} in batch ${batch}: ${[first, ...others].join(', ')}.`,
    count('planned') > 0 && describeCharge(charge),
    ...titledTable(
      'Not paid now:',
      ['rater', 'outcome', 'why'],
      bonuses.flatMap(({ rater, outcome, note }) => (note ? [[rater, outcome, note]] : [])),
    ),
  ];
}
