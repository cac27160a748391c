import { step } from '@dialometer/core/advice';
import { counted, money, percent } from '@dialometer/core/phrases';
import type { RatingPlan, RatingPlanOptions } from '@dialometer/pipeline/scores/plan-ratings';
import { afterwards, type Line, next } from './lines.ts';
import { table } from './table.ts';

export function describePlan(
  plan: RatingPlan,
  { since, until, dialogsPerHit }: RatingPlanOptions,
): Line[] {
  const rows = plan.systems.map(({ system, dialogs, sampled, waiting, widthNow, sample }) => [
    system,
    dialogs,
    sampled,
    waiting,
    widthNow === null ? '-' : percent(widthNow, 1),
    sample,
  ]);
  const wanted = `intervals ${percent(plan.width, 1)} wide`;
  const suffices = plan.systems.every((system) => system.suffices);
  const waiting = plan.systems.some((system) => system.waiting > 0 && system.sample > 0);
  return [
    ...table(['System', 'Dialogs', 'Sampled', 'Waiting', 'Width now', 'To draw'], rows),
    '',
    plan.sample > 0 && `For ${wanted}: ${workOf(plan)}.`,
    plan.cost !== null && costOf(plan.cost),
    !suffices && `For ${wanted}, any waiting dialogs must be rated too, and it may take more logs.`,
    suffices && waiting && 'Any waiting dialogs that still get rated lower the need.',
    ...comparisonOf(plan),
    ...plan.batches.map(({ systems, sample, raters }, index) =>
      (index === 0 ? next : afterwards)(
        step('publishHits', {
          platform: plan.platform,
          raters,
          sample,
          systems,
          since,
          until,
          dialogsPerHit,
        }),
      ),
    ),
    ...(plan.sample === 0 && suffices
      ? [`Every system already has ${wanted} or less.`, next('report')]
      : []),
  ];
}

const HELP = {
  none: 'People alone',
  model: 'With the model',
  'model and judge': 'With model and judge',
};

function comparisonOf({ comparison, cost }: RatingPlan): Line[] {
  if (comparison.length < 2 || comparison.every(({ sample }) => sample === 0)) return [];
  const rows = comparison.map(({ help, sample, ratings, totalCents, suffices }) => [
    `${HELP[help]}${suffices ? '' : ' (falls short)'}`,
    sample,
    ratings,
    ...(cost ? [money(totalCents ?? 0, cost.currency)] : []),
  ]);
  return ['', ...table(['', 'To draw', 'Ratings', ...(cost ? ['Cost'] : [])], rows), ''];
}

function workOf({ sample, raters, overlap, ratings, hits, minutes }: RatingPlan): string {
  const shared = overlap
    ? `, and ${overlap.raters} for ${overlap.dialogs} of them to check the raters`
    : '';
  const dialogs = `${counted(sample, 'more dialog')} with ${counted(raters, 'rater')} each${shared}`;
  const length = counted(minutes ?? 0, 'minute');
  return `${dialogs}, which is ${counted(ratings, 'rating')} in ${counted(hits, 'HIT')} of ${length}`;
}

function costOf({ currency, rewardCents, totalCents }: NonNullable<RatingPlan['cost']>) {
  const [total, reward] = [money(totalCents, currency), money(rewardCents, currency)];
  return `That costs about ${total} with fees, at ${reward} for a HIT.`;
}
