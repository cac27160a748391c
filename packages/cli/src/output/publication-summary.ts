import { advice, step } from '@dialometer/core/advice';
import { counted, listed, money, numeral } from '@dialometer/core/phrases';
import type { Recruitment } from '@dialometer/core/recruitment';
import type { TopUp } from '@dialometer/pipeline/batches/top-up';
import type { Charge } from '@dialometer/pipeline/paying/budget';
import type { Publication } from '@dialometer/pipeline/publishing/publication';
import type { HiddenCounts } from '@dialometer/pipeline/rating/preview-masking';
import { afterwards, next } from './lines.ts';

export function describePublication(publication: Publication) {
  const { platform, dialogs, hits, raters, minutes, cost, projectTitle, rounds } = publication;
  const size = `${counted(dialogs, 'dialog')} in ${counted(hits, 'HIT')} on ${platform}, ${counted(raters, 'rater')} each. A HIT takes up to ${counted(minutes, 'minute')}.`;
  const hidden = publication.hidden && describeHidden(publication.hidden);
  if (!cost) return [size, rounds?.summary, hidden];
  const amount = (cents: number) => money(cents, cost.currency);
  return [
    size,
    rounds?.summary,
    `  Reward  ${amount(cost.rewardCents)} a HIT, which is ${amount(cost.hourlyCents)} an hour`,
    `  Cost    ${amount(cost.totalCents)}${rounds ? ' at most' : ''}, of which ${amount(cost.feesCents)} is fees`,
    `  Budget  ${amount(cost.budgetCents)}${projectTitle ? `, from ${projectTitle}` : ''}`,
    `  Raters  ${describeRecruitment(publication.recruitment)}`,
    hidden,
  ];
}

function describeRecruitment({ fluentIn, countries, approvalRate, contentWarning }: Recruitment) {
  const terms = [
    fluentIn && `fluent in ${fluentIn}`,
    countries?.length && `living in ${listed(countries, 'or')}`,
    approvalRate && `${approvalRate}% of their work approved`,
    contentWarning && `warned of ${contentWarning} content`,
  ];
  return terms.filter(Boolean).join(', ') || 'anyone';
}

export function needsServer({ cost, hostedForm, publicUrl }: Publication) {
  return (
    cost !== null && !hostedForm && `Raters come at once, so serve must be running at ${publicUrl}.`
  );
}

export function describeOutcome(publication: Publication) {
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
      next('hits:collect', publication.rounds ? 'after each round' : 'once raters have worked'),
    ];
  }
  return invitedOnly
    ? [`Published batch ${batch}.`, next('hits:invite NAME...'), afterwards('serve')]
    : [`Published batch ${batch}. Give raters this link:`, `  ${link}`, next('serve')];
}

export function describeTopUp({ batch, outcome, places, beyondLimit, blocked, charge }: TopUp) {
  const verb = outcome === 'done' ? 'Added' : 'This adds';
  return [
    places > 0
      ? `${verb} ${counted(places, 'place')} to batch ${batch}.`
      : `Batch ${batch} gets no more places. labels:validate decides which ratings are used.`,
    places > 0 && charge !== null && describeCharge(charge),
    ...blocked.map(
      ({ rule, dialogs }) =>
        advice`None for ${counted(dialogs, 'dialog')} whose ratings "${rule}" excludes again and again. See whether it is right: ${step('findVerdicts', { rule })}`,
    ),
    beyondLimit > 0 &&
      `${counted(beyondLimit, 'more place')} would pass the platform’s limit for a HIT. Use hits:publish --unsure.`,
  ];
}

export function describeCharge({ currency, costCents, committedCents, budgetCents }: Charge) {
  const amount = (cents: number) => money(cents, currency);
  return `That is ${amount(costCents)} with fees, and brings the batch to ${amount(committedCents)} of its budget of ${amount(budgetCents)}.`;
}

export function describeHidden(hidden: HiddenCounts) {
  const counts = hidden.map(({ name, count }) => `${name} ${numeral(count)}`).join(', ');
  return hidden.length === 0
    ? 'Masking finds nothing to hide in these dialogs.'
    : advice`Hidden from raters: ${counts}. ${step('previewMasking')} shows examples.`;
}
