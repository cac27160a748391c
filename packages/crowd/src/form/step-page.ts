import { pageText, type TextName } from '@dialometer/core/page-texts';
import { html } from 'hono/html';
import { type Briefing, instructions, reference, type Sheet, sheet } from './hit-form.ts';
import { duration, type FormTarget, type Page } from './page.ts';
import type { FormState } from './questions.ts';

export interface Step {
  readonly questionnaire: Briefing;
  /** From 0. */
  readonly step: number;
  readonly steps: number;
  readonly sheet: Sheet;
  /** Below zero once the place can be given away. */
  readonly secondsLeft: number;
  /** Absent until the rater has sent this step. */
  readonly state?: FormState;
}

interface StepLinks {
  readonly form: FormTarget;
  addressOf(step: number): string;
}

export function stepPage(work: Step, { form, addressOf }: StepLinks): Page {
  const { questionnaire, step, steps, secondsLeft, state } = work;
  const text = (name: TextName, values = {}) => pageText(questionnaire, name, values);
  const heading = text(work.sheet.other ? 'pairStep' : 'step', { number: step + 1, count: steps });
  const onward = work.sheet.other ? 'nextPair' : 'next';
  const isSaved = state && !state.problems;

  const header = html`<div class="top"><h1>${heading}</h1>${secondsLeft > 0 && html`<p class="aside">${text('timeLeft', { time: duration(secondsLeft, questionnaire) })}</p>`}
<progress max="${steps}" value="${step}" aria-label="${text('rated')}"></progress></div>
${secondsLeft <= 0 && html`<p class="notice">${text('overdue')}</p>`}
${isSaved && html`<p class="notice">${text('revisiting')}</p>`}
${state?.problems && html`<p class="notice" role="alert">${text('incomplete')}</p>`}
<details class="fold"><summary><h2>${text('instructionsHeading')}</h2></summary>${instructions(questionnaire)}</details>
${reference(questionnaire, { open: false })}
<h2 class="unseen">${text('transcriptHeading')}</h2>`;
  const actions = html`<div class="actions"><button>${text(step + 1 < steps ? onward : 'finish')}</button>
${step > 0 && html`<a href="${addressOf(step - 1)}">${text('previous')}</a>`}<p class="aside">${text('keys')}</p></div>`;

  // The browser's own checks would speak its language, and may scroll a question's wording away.
  const body = html`<main class="step">
<a class="skip button" href="#${work.sheet.fields[0]?.name}">${text('toQuestions')}</a>
<form ${form} novalidate autocomplete="off"${isSaved && ' data-saved'}>
<input type="hidden" name="step" value="${step}">
${sheet(work.sheet, questionnaire, { header, actions, state })}
</form>
</main>`;
  const title = state?.problems ? `${text('incomplete')} ${heading}` : heading;
  return { localised: questionnaire, title, body };
}
