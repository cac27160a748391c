import { counted, money } from '@dialometer/core/phrases';
import type { TopUp } from '@dialometer/pipeline/batches/top-up';
import type { Charge } from '@dialometer/pipeline/paying/budget';
import type { Publication } from '@dialometer/pipeline/publishing/publication';
import { afterwards, next } from './lines.ts';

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

export function needsServer({ cost, hostedForm, publicUrl }: Publication) {
  return (
    cost !== null && !hostedForm && `Raters come at once, so serve must be running at ${publicUrl}.`
  );
}

export function showOutcome(publication: Publication) {
  const { outcome, batch, cost, link, invitedOnly } = publication;
  if (outcome === 'planned') {
    return [
      batch !== null && `This would finish publishing batch ${batch}.`,
      'Dry run: nothing was sent or stored.',
      cost !== null && batch === null && 'Fees are the list price, without VAT.',
    ];
  }
  if (outcome === 'published-before') {
    return [
      `This was published before, as batch ${batch}, so nothing was ${cost ? 'spent' : 'added'} now.`,
      !cost && `  ${link}`,
      'To publish another batch like it, add a new --name.',
    ];
  }
  if (cost) {
    return [
      `Published batch ${batch}.`,
      needsServer(publication),
      next('hits:collect', 'once raters have worked'),
    ];
  }
  return invitedOnly
    ? [`Published batch ${batch}.`, next('hits:invite NAME...'), afterwards('serve')]
    : [`Published batch ${batch}. Give raters this link:`, `  ${link}`, next('serve')];
}

export function describeTopUp({ batch, outcome, places, beyondLimit, charge }: TopUp) {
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
