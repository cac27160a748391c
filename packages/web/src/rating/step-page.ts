import { counted } from '@dialometer/core/phrases';
import { instructions, sheet } from '@dialometer/crowd/form/hit-form';
import type { FaultyForm } from '@dialometer/crowd/form/questions';
import type { Step } from '@dialometer/pipeline/rating/work';
import { html, raw } from 'hono/html';
import { duration } from './duration.ts';
import { draftScript, type Page } from './page.ts';

export interface Circumstances {
  readonly faultyForm?: FaultyForm;
  readonly repeated?: boolean;
}

export function stepPage(work: Step, { faultyForm, repeated }: Circumstances): Page {
  const { step, steps, secondsLeft } = work;
  const heading = `Conversation ${step + 1} of ${steps}`;
  const ending = html`<div class="actions"><button>${step + 1 < steps ? 'Next conversation' : 'Finish'}</button></div>`;
  const body = html`<main>
<div class="top"><h1>${heading}</h1>${secondsLeft > 0 && html`<p class="aside">${duration(secondsLeft)} left</p>`}</div>
<progress max="${steps}" value="${step}" aria-label="Conversations rated"></progress>
<details class="reminder"><summary>Instructions</summary>${instructions(work.questionnaire)}</details>
${secondsLeft <= 0 && html`<p class="notice">Your time has run out, but you can finish as long as nobody else takes your place.</p>`}
${repeated && html`<p class="notice">You had already answered that conversation. Your first answers were kept.</p>`}
${faultyForm && faults(faultyForm)}
<form method="post">
<input type="hidden" name="step" value="${step}">
${sheet(work.sheet, ending, faultyForm)}
</form>
<script>${raw(draftScript)}</script>
</main>`;
  return { title: faultyForm ? `Answers missing: ${heading}` : heading, body };
}

function faults({ problems }: FaultyForm) {
  const [first] = problems.keys();
  return html`<p class="notice fault" role="alert">Not saved yet. <a href="#${first}-question">Please look again at ${counted(problems.size, 'question')}.</a></p>`;
}
