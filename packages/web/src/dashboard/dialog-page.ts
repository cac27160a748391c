import { counted, shortened } from '@dialometer/core/phrases';
import { isScaled, type Question, ratesDialogs } from '@dialometer/core/questionnaire';
import { transcript } from '@dialometer/crowd/form/transcript';
import { turnNotes } from '@dialometer/pipeline/diagnosis/turn-notes';
import { type DialogLabel, dialogNamed, responsesOf } from '@dialometer/pipeline/report/browse';
import { factsAbout, type ShownDialog } from '@dialometer/pipeline/report/shown-dialogs';
import { isAsked } from '@dialometer/pipeline/scope/report-scopes';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { html } from 'hono/html';
import { labelOf, whyLabelled } from '../report/dialog-label.ts';
import { type Content, missing } from '../report/parts.ts';
import { actionButton, actionForm } from './actions.ts';
import { heading, pager } from './frame.ts';
import { responseList } from './responses.ts';
import { diagnosisOf } from './results.ts';
import { address, startOf, type View, type Visit } from './visit.ts';

export async function dialogPage(visit: Visit): Promise<View> {
  const { workspace, scope, query } = visit;
  const dialog = await dialogNamed(workspace, scope, query.id ?? '');
  const { id, system, turnCount, rowId } = dialog;
  const { items, next } = await responsesOf(workspace, scope, { dialogId: rowId }, startOf(visit));
  const spots = (await diagnosisOf(visit, { mayBeStale: true })).spots.filter(
    (spot) => spot.system === system,
  );
  const notes = dialog.label?.good ? undefined : turnNotes(dialog.turns, spots);
  const list = query.list && `./dialogs?${new URLSearchParams(query.list)}`;
  const body = html`<p class="back"><a href="${list || address(visit, 'dialogs')}">Back to the list</a></p>${heading(html`<bdi>${id}</bdi>`, html`<bdi>${system}</bdi> · ${counted(turnCount, 'turn')}`)}
<div class="split">
<section class="card"><h2>Transcript</h2>${transcript(dialog.turns, {}, notes)}</section>
<div>${isAsked(scope) && labelCard(visit, dialog)}
<section class="card"><h2>Ratings</h2>${
    items.length > 0
      ? responseList(visit, 'dialog', items)
      : missing('Nobody has rated this dialog.')
  }${pager(visit, 'dialog', { id, list: query.list }, next)}</section>${metadata(await factsAbout(workspace, rowId))}</div></div>`;
  return { title: id, body };
}

const LONGEST_FACT = 300;

function metadata(facts: readonly (readonly [name: string, value: string])[]): Content {
  const entries = facts.map(
    ([name, value]) =>
      html`<div><dt dir="auto">${name}</dt><dd dir="auto">${shortened(value, LONGEST_FACT)}</dd></div>`,
  );
  return (
    facts.length > 0 &&
    html`<section class="card"><h2>Metadata</h2><dl class="answers metadata">${entries}</dl></section>`
  );
}

function labelCard(visit: Visit, dialog: ShownDialog): Content {
  const question = targetOf(visit.scope.questionnaire);
  const { label } = dialog;
  const buttons =
    label?.basis === 'gold'
      ? [
          actionButton('gold', 'Change gold answer', true),
          actionButton('settle', 'Settle, and end gold status'),
        ]
      : [actionButton('settle', 'Settle label', true), actionButton('gold', 'Mark as gold')];
  const form = (content: Content) => actionForm(visit, 'dialog', { dialog: dialog.id }, content);
  return html`<section class="card" id="decision"><h2>Label</h2>
<div class="why"><p>${labelOf(dialog, question)}</p>${whyLabelled(dialog, question)}</div>
${
  ratesDialogs(question) &&
  html`<div class="decide">${form(html`<label for="answer" dir="auto">${question.prompt}</label>
<div class="buttons">${answerField(question, label)}${buttons}</div>
<p class="footnote">Either makes your answer the label. Raters are also tested on gold dialogs, so keep that for clear cases.</p>`)}
${label?.basis === 'settled' && form(actionButton('unsettle', 'Withdraw my answer'))}
${label?.basis === 'gold' && form(actionButton('ungold', 'Withdraw as gold'))}</div>`
}</section>`;
}

/** Only the owner's own earlier answer is filled in: a stray click must not confirm a guess. */
function answerField(question: Question, label: DialogLabel | null): Content {
  const own = label?.basis === 'settled' || label?.basis === 'gold' ? label.answer : '';
  if (!isScaled(question)) return undefined;
  if (question.type === 'interval') {
    return html`<input id="answer" name="answer" type="number" step="any" min="${question.min}" max="${question.max}" value="${own}" placeholder="${question.min} to ${question.max}" required>`;
  }
  return html`<select id="answer" name="answer" required><option value="">Your answer</option>${question.options.map(
    ({ value, label }) =>
      html`<option value="${value}"${value === own && ' selected'}>${label}</option>`,
  )}</select>`;
}
