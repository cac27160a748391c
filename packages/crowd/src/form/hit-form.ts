import { htmlPage, type Markup } from '@dialometer/core/html';
import { DEFAULT_LANGUAGE, type Localised, pageText } from '@dialometer/core/page-texts';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { html, raw } from 'hono/html';
import type { ShownTurn } from '../masking/shown-turns.ts';
import { directionOf } from './direction.ts';
import type { Field } from './fields.ts';
import { type FormState, questions } from './questions.ts';
import { formScript } from './script.ts';
import { formStyles } from './styles.ts';
import { prose, transcript } from './transcript.ts';

/** All that a rater may know of one dialog. */
export interface Sheet {
  readonly turns: readonly ShownTurn[];
  readonly fields: readonly Field[];
}

/** What a questionnaire tells raters, apart from its questions. */
export type Briefing = Localised & Pick<Questionnaire, 'title' | 'instructions' | 'reference'>;

export interface HitForm {
  readonly questionnaire: Briefing;
  readonly sheets: readonly Sheet[];
}

export function titleOf(briefing: Briefing): string {
  return briefing.title ?? pageText(briefing, 'title');
}

export function instructions(briefing: Briefing): Markup {
  const text = briefing.instructions?.trim() || pageText(briefing, 'instructions');
  return html`<div class="instructions" dir="auto">${text}</div>
<p class="aside">${pageText(briefing, 'masking')}</p>`;
}

export function reference(briefing: Briefing, { open }: { open: boolean }): Markup | undefined {
  if (!briefing.reference?.trim()) return undefined;
  return html`<details class="fold"${open && ' open'}><summary><h2>${pageText(briefing, 'referenceHeading')}</h2></summary>${prose(briefing.reference, briefing)}</details>`;
}

interface Surroundings {
  /** Above the transcript. It ends in an `h2`. */
  readonly header: Markup;
  /** Below the questions. */
  readonly actions?: Markup;
  readonly state?: FormState;
}

/** One dialog beside its questions. */
export function sheet(shown: Sheet, localised: Localised, around: Surroundings): Markup {
  // A disabled default button keeps Enter in a field from sending the form.
  return html`<div class="sheet">
<div class="reading">${around.header}<div class="card">${transcript(shown.turns, localised)}</div></div>
<div class="card questions"><input type="submit" disabled hidden><div class="fields">${questions(shown.fields, localised, around.state)}</div>${around.actions}</div>
</div>`;
}

/** A page in the rater's language. */
export function localisedPage(localised: Localised, title: string, body: Markup, styles: string) {
  const { language = DEFAULT_LANGUAGE } = localised;
  // Until a questionnaire translates them, the page's words are English and run left to right.
  const direction = directionOf(pageText(localised, 'next'));
  return htmlPage(title, body, styles, { language, direction });
}

/** A whole HIT on one self-contained page. `wrap` puts the sheets into a form. */
export function hitDocument(
  { questionnaire, sheets }: HitForm,
  wrap = (sheets: Markup) => html`<form>${sheets}</form>`,
): string {
  const numbered = sheets.map((shown, index) => {
    const heading = pageText(questionnaire, 'step', { number: index + 1, count: sheets.length });
    return sheet(shown, questionnaire, { header: html`<h2>${heading}</h2>` });
  });
  const title = titleOf(questionnaire);
  const body = html`<main><h1 dir="auto">${title}</h1>${instructions(questionnaire)}${reference(questionnaire, { open: true })}${wrap(html`${numbered}`)}</main>
<script>${raw(formScript)}</script>`;
  return `${localisedPage(questionnaire, title, body, formStyles)}`;
}
