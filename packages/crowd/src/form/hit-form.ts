import { htmlPage, type Markup } from '@dialometer/core/html';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { html } from 'hono/html';
import type { ShownTurn } from '../masking/shown-turns.ts';
import type { Field } from './fields.ts';
import { type FaultyForm, questions } from './questions.ts';
import { formStyles } from './styles.ts';
import { transcript } from './transcript.ts';

/** All that a rater may know of one dialog. */
export interface Sheet {
  readonly turns: readonly ShownTurn[];
  readonly fields: readonly Field[];
}

export interface HitForm {
  readonly questionnaire: Pick<Questionnaire, 'title' | 'instructions'>;
  readonly sheets: readonly Sheet[];
}

export function titleOf(questionnaire: HitForm['questionnaire']): string {
  return questionnaire.title ?? 'Rate conversations';
}

export function instructions(questionnaire: HitForm['questionnaire']): Markup {
  const text =
    questionnaire.instructions?.trim() ||
    'Read each conversation, then answer the questions about it.';
  return html`<div class="instructions" dir="auto">${text}</div>
<p class="aside">Private details have been replaced with words in square brackets, such as [phone]. Do not count that against the assistant.</p>`;
}

/** One dialog beside its questions, which `ending` follows. */
export function sheet(shown: Sheet, ending?: Markup, faultyForm?: FaultyForm): Markup {
  return html`<div class="sheet">
<div class="card conversation">${transcript(shown.turns)}</div>
<div class="card questions">${questions(shown.fields, faultyForm)}${ending}</div>
</div>`;
}

export { htmlPage };

/** A whole HIT on one self-contained page. `wrap` puts the sheets into a form. */
export function hitDocument(
  { questionnaire, sheets }: HitForm,
  wrap = (sheets: Markup) => sheets,
): string {
  const numbered = sheets.map(
    (shown, index) => html`<h2>Conversation ${index + 1} of ${sheets.length}</h2>${sheet(shown)}`,
  );
  const title = titleOf(questionnaire);
  const body = html`<main><h1 dir="auto">${title}</h1>${instructions(questionnaire)}${wrap(html`${numbered}`)}</main>`;
  return `${htmlPage(title, body, formStyles)}`;
}
