import { advice, step } from '@dialometer/core/advice';
import { counted, money } from '@dialometer/core/phrases';
import type { BatchStatus } from '@dialometer/pipeline/batches/status';
import type { Spending } from '@dialometer/pipeline/paying/spending';
import { stepForRounds } from '@dialometer/pipeline/rounds/status';
import { afterwards, FIRST_BATCH, type Line, next, paragraphs } from './lines.ts';
import { titledTable } from './table.ts';

/** In an overview, a list ends after this many lines. */
const SHOWN = 10;

export function describeBatches(batches: readonly BatchStatus[], inFull: boolean): Line[] {
  if (batches.length === 0) return ['Nothing has been published yet.', next(FIRST_BATCH)];
  return paragraphs(batches.map((batch) => describeBatch(batch, inFull)));
}

function describeBatch(status: BatchStatus, inFull: boolean): Line[] {
  const { batch, name, platform, corpus, state, link, dialogs, places, spending } = status;
  const listing = (title: string, header: string[], rows: (string | number)[][]) => {
    const shown = inFull ? rows : rows.slice(0, SHOWN);
    const rest = rows.length - shown.length;
    const more = rest > 0 && `… and ${rest} more: hits:status --batch ${batch} lists all.`;
    return [...titledTable(title, header, shown), more];
  };
  return [
    `Batch ${batch}${name === null ? '' : ` (${name})`} of "${corpus}" on ${platform}: ${state}`,
    !spending && state === 'open' && `  Link     ${link}`,
    !!status.rounds && `  Rounds   ${status.rounds.summary}`,
    `  Dialogs  ${dialogs.complete} of ${dialogs.total} have ${counted(status.ratersPerDialog, 'used rating')}`,
    `  Places   ${places.finished} of ${places.total} finished${places.working > 0 ? `, ${places.working} in progress` : ''}`,
    ...(spending ? describeSpending(batch, spending) : []),
    ...listing(
      'Finished, and not paid:',
      ['rater', 'why'],
      spending?.unpaid.map(({ rater, why }) => [rater, why]) ?? [],
    ),
    ...listing(
      'Bonuses to finish, by running the same hits:bonus again:',
      ['rater', 'amount', 'reason', 'state'],
      spending?.openBonuses.map(({ rater, cents, reason, sent }) => {
        return [rater, money(cents, spending.currency), reason, sent ? 'unknown' : 'not sent'];
      }) ?? [],
    ),
    ...listing(
      'Worked, but lost their place before they had finished:',
      ['rater', 'reference', 'dialogs answered'],
      status.displaced.map(({ rater, reference, answered }) => [rater, reference, answered]),
    ),
    ...listing(
      'Who did how much:',
      ['rater', 'HITs', 'dialogs', 'used', 'minutes'],
      (inFull || !spending ? status.raters : []).map((work) => {
        const { rater, hits, dialogs, usedDialogs, seconds } = work;
        return [rater, hits, dialogs, usedDialogs, (seconds / 60).toFixed(1)];
      }),
    ),
    '',
    ...nextSteps(status),
  ];
}

function describeSpending(batch: number, spending: Spending): Line[] {
  const { spentCents, committedCents, budgetCents, hourlyCents, shortfallCents } = spending;
  const amount = (cents: number) => money(cents, spending.currency);
  return [
    `  Money    ${amount(spentCents)} spent, ${amount(committedCents)} committed, ${amount(budgetCents)} budget`,
    `  Review   ${spending.paid} paid, ${spending.rejected} rejected, ${spending.unpaid.length} unpaid (as last collected)`,
    hourlyCents !== null && `  Pay      ${amount(hourlyCents)} an hour at the median time`,
    shortfallCents > 0 &&
      advice`           That is ${amount(shortfallCents)} a rater under the platform’s minimum. ${spending.shortfallRemedy ?? advice`Make it up with ${step('payBonuses', { batch, cents: shortfallCents, reason: 'It took longer' })}.`}`,
  ];
}

function nextSteps({ batch, link, state, places, spending, rounds }: BatchStatus): Line[] {
  const onBatch = (name: string) => `${name} --batch ${batch}`;
  const validate = next('labels:validate');
  if (state === 'publishing') return ['Run the same hits:publish again, to finish publishing.'];
  if (state === 'closing') return [next(onBatch('hits:close'), 'once those at work have finished')];
  const moveOn = rounds && stepForRounds(batch, rounds);
  if (moveOn) return [next(moveOn, moveOn.why)];
  if (spending?.unpaid.length) return [validate, afterwards(onBatch('hits:review'), 'to pay')];
  if (rounds?.kind === 'until-decided' && rounds.verdict) {
    const { candidate, baseline, margin } = rounds;
    return [next(step('scoreSystems', { candidate, baseline, margin: margin || undefined }))];
  }
  if (state === 'closed') return [validate];
  if (rounds?.kind === 'daily') return [next('serve', 'keep it running')];
  if (places.missing > 0) return [next(onBatch('hits:topup'))];
  if (places.finished >= places.total) return [validate, afterwards(onBatch('hits:close'))];
  return [
    link === null ? next(onBatch('hits:collect'), 'later') : next('serve', 'keep it running'),
  ];
}
