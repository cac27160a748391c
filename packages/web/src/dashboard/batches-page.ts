import { type StepName, step } from '@dialometer/core/advice';
import { counted, money, numeral, outOf } from '@dialometer/core/phrases';
import { platformTitle } from '@dialometer/crowd/platforms/built-in';
import { type BatchStatus, batchStatus } from '@dialometer/pipeline/batches/status';
import type { Spending } from '@dialometer/pipeline/paying/spending';
import { batchesOf } from '@dialometer/pipeline/report/findings';
import { stepForRounds } from '@dialometer/pipeline/rounds/status';
import { html } from 'hono/html';
import { batchTitle } from '../report/costs.ts';
import { type Content, facts, footnote, missing, tag } from '../report/parts.ts';
import { heading } from './frame.ts';
import { address, commandFor, type View, type Visit } from './visit.ts';

const REFRESH_SECONDS = 20;

export async function batchesPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const cards: Content[] = [];
  const batches = (await batchesOf(workspace, scope)).reverse();
  const isRunning = batches.some(({ state }) => state !== 'closed');
  for (const { batch } of batches) {
    cards.push(batchCard(visit, await batchStatus(workspace, batch)));
  }
  const body = [
    heading(
      'Batches',
      `Progress and spending${isRunning ? `, renewed every ${REFRESH_SECONDS} seconds` : ''}. What only a platform knows is as of the last collection.`,
    ),
    cards.length > 0
      ? cards
      : missing(
          'Nothing has been published for this corpus. Any list of dialogs can start a batch.',
        ),
  ];
  return { title: 'Batches', body, refreshSeconds: isRunning ? REFRESH_SECONDS : undefined };
}

function batchCard(visit: Visit, status: BatchStatus): Content {
  const { platform, state, dialogs, places, raters, ratersPerDialog, spending } = status;
  const meters = [
    meter('Assignments handed in', places.finished, places.total),
    meter('Dialogs with all their ratings', dialogs.complete, dialogs.total),
    spending && budgetMeter(spending),
  ];
  return html`<section class="card"><h2>Batch <bdi>${batchTitle(status)}</bdi> ${tag(state, state === 'open' ? 'good' : 'neutral')}</h2>
<p class="about">${platformTitle(platform)} · ${counted(ratersPerDialog, 'rater')} for each dialog</p>
${status.rounds && html`<p>${status.rounds.summary}</p>`}
${ratersLink(status)}<div class="meters">${meters}</div>
${facts([['Raters', numeral(raters.length)], ['Working now', numeral(places.working)], ...(spending ? payFacts(spending) : [])])}
${nextStep(visit, status)}${
  places.finished > 0 &&
  html`<p class="buttons"><a class="button" href="${address(visit, '')}">${places.finished < places.total ? 'See the answer so far' : 'See the answer'}</a></p>`
}</section>`;
}

/** A platform that pays sends its raters there by itself. */
function ratersLink({ state, link, spending }: BatchStatus): Content {
  return (
    state === 'open' &&
    link &&
    !spending &&
    html`<p>Raters’ link: <code class="address">${link}</code></p>`
  );
}

function meter(name: string, value: number, max: number, figure = outOf(value, max)): Content {
  return html`<label><span>${name}</span><b>${figure}</b><progress value="${value}" max="${max || 1}"></progress></label>`;
}

function budgetMeter({ spentCents, budgetCents, currency }: Spending): Content {
  const figure = `${money(spentCents, currency)} of ${money(budgetCents, currency)}`;
  return meter('Budget spent', spentCents, budgetCents, figure);
}

function payFacts({ committedCents, hourlyCents, unpaid, currency }: Spending) {
  return [
    ['Committed', money(committedCents, currency)],
    ['Hourly pay', hourlyCents === null ? '–' : money(hourlyCents, currency)],
    ['Awaiting pay', numeral(unpaid.length)],
  ] as const;
}

function nextStep(visit: Visit, { batch, state, places, spending, rounds }: BatchStatus): Content {
  const moveOn = rounds && stepForRounds(batch, rounds);
  const advice = (why: string, name: StepName) =>
    footnote(html`${why} Run ${commandFor(visit, step(name, { batch }))}`);
  return [
    moveOn && footnote(html`To move it on, run ${commandFor(visit, moveOn)}`),
    spending &&
      spending.unpaid.length > 0 &&
      advice('Some raters have finished and are not yet paid.', 'reviewHits'),
    state === 'open' &&
      places.missing > 0 &&
      advice('Excluded ratings have left some dialogs short.', 'topUpHits'),
  ];
}
