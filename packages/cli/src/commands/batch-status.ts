import { counted, money } from '@dialometer/core/phrases';
import { decimalAmount } from '@dialometer/crowd/platforms/amount';
import type { Spending } from '@dialometer/pipeline/batches/spending';
import type { BatchStatus } from '@dialometer/pipeline/batches/status';
import { table } from '../table.ts';

type Lines = (string | false)[];

/** In an overview, a list ends after this many lines. */
const SHOWN = 10;

/** A table under a title, or nothing if it has no rows. */
export function section(title: string, header: string[], rows: (string | number)[][]): string[] {
  return rows.length === 0 ? [] : ['', title, ...table(header, rows)];
}

export function showBatches(batches: readonly BatchStatus[], inFull: boolean): Lines {
  if (batches.length === 0)
    return ['Nothing has been published yet.', 'Next: dialometer hits:publish'];
  return batches.flatMap((batch, index) => [index > 0 && '', ...showBatch(batch, inFull)]);
}

function showBatch(status: BatchStatus, inFull: boolean): Lines {
  const { batch, name, platform, corpus, state, link, dialogs, places, spending } = status;
  const listing = (title: string, header: string[], rows: (string | number)[][]) => {
    const shown = inFull ? rows : rows.slice(0, SHOWN);
    const rest = rows.length - shown.length;
    const more = rest > 0 && `… and ${rest} more: hits:status --batch ${batch} lists all.`;
    return [...section(title, header, shown), more];
  };
  return [
    `Batch ${batch}${name === null ? '' : ` (${name})`} of "${corpus}" on ${platform}: ${state}`,
    platform === 'direct' && state === 'open' && `  Link     ${link}`,
    `  Dialogs  ${dialogs.complete} of ${dialogs.total} have ${counted(status.ratersPerDialog, 'used rating')}`,
    `  Places   ${places.finished} of ${places.total} finished${places.working > 0 ? `, ${places.working} in progress` : ''}`,
    ...(spending ? showSpending(spending) : []),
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
    `Next: ${nextStep(status)}`,
  ];
}

function showSpending(spending: Spending): Lines {
  const { spentCents, committedCents, budgetCents, hourlyCents, shortfallCents } = spending;
  const amount = (cents: number) => money(cents, spending.currency);
  return [
    `  Money    ${amount(spentCents)} spent, ${amount(committedCents)} committed, ${amount(budgetCents)} budget`,
    `  Review   ${spending.paid} paid, ${spending.rejected} rejected, ${spending.unpaid.length} unpaid (as last collected)`,
    hourlyCents !== null && `  Pay      ${amount(hourlyCents)} an hour at the median time`,
    shortfallCents > 0 &&
      `           That is under the platform’s minimum: make it up with hits:bonus --amount ${decimalAmount(shortfallCents)} --reason "It took longer"`,
  ];
}

function nextStep({ batch, link, state, places, spending }: BatchStatus): string {
  const run = (name: string) => `dialometer ${name} --batch ${batch}`;
  if (state === 'publishing') return 'the same hits:publish again, to finish publishing';
  if (state === 'closing') return `${run('hits:close')} again, once those at work have finished`;
  if (spending?.unpaid.length)
    return `dialometer labels:validate, and ${run('hits:review')} to pay`;
  if (state === 'closed') return 'dialometer labels:validate';
  if (places.missing > 0) return run('hits:topup');
  if (places.finished >= places.total)
    return `dialometer labels:validate, then ${run('hits:close')}`;
  return link === null ? `${run('hits:collect')}, later` : 'keep dialometer serve running';
}
