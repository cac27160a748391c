import { counted, money, percent } from '@dialometer/core/phrases';
import type { RatingPlan } from '@dialometer/pipeline/scores/plan-ratings';
import type { Line } from './lines.ts';
import { afterwards, next } from './lines.ts';
import { table } from './table.ts';

export function planSummary(plan: RatingPlan): Line[] {
  const rows = plan.systems.map(({ system, dialogs, sampled, waiting, widthNow, sample }) => [
    system,
    dialogs,
    sampled,
    waiting,
    widthNow === null ? '-' : percent(widthNow, 1),
    sample,
  ]);
  const publish = ['hits:publish', '--platform', plan.platform, '--raters', `${plan.raters}`];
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
    ...plan.systems
      .filter(({ sample }) => sample > 0)
      .map(({ system, sample }, index) =>
        (index === 0 ? next : afterwards)([
          ...publish,
          '--sample',
          `${sample}`,
          '--system',
          system,
        ]),
      ),
    ...(plan.sample === 0 && suffices
      ? [`Every system already has ${wanted} or less.`, next('report')]
      : []),
  ];
}

function workOf({ sample, raters, ratings, hits, minutes }: RatingPlan): string {
  const dialogs = `${counted(sample, 'more dialog')} with ${counted(raters, 'rater')} each`;
  const length = counted(minutes ?? 0, 'minute');
  return `${dialogs}, which is ${counted(ratings, 'rating')} in ${counted(hits, 'HIT')} of ${length}`;
}

function costOf({ currency, rewardCents, totalCents }: NonNullable<RatingPlan['cost']>) {
  const [total, reward] = [money(totalCents, currency), money(rewardCents, currency)];
  return `That costs about ${total} with fees, at ${reward} for a HIT.`;
}
