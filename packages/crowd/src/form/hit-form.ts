import { htmlPage, type Markup } from '@dialometer/core/html';
import { DEFAULT_LANGUAGE, type Localised, pageText } from '@dialometer/core/page-texts';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { html, raw } from 'hono/html';
import type { ShownTurn } from '../masking/shown-turns.ts';
import { directionOf } from './direction.ts';
import type { Field, Side } from './fields.ts';
import { type FormState, pointerOption, questions } from './questions.ts';
import { formScript } from './script.ts';
import { formStyles } from './styles.ts';
import { prose, transcript } from './transcript.ts';

/** All that a rater may know of one dialog. */
export interface SheetDialog {
  readonly turns: readonly ShownTurn[];
  /** Where each stands among the dialog's own turns, from 0. */
  readonly indexes?: readonly number[];
}

export interface Sheet extends SheetDialog {
  /** Side B of a pair. */
  readonly other?: SheetDialog | undefined;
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

/** One dialog beside its questions, or two above those that compare them. */
export function sheet(shown: Sheet, localised: Localised, around: Surroundings): Markup {
  const { fields, other } = shown;
  const { header, actions, state } = around;
  const asked = (side?: Side, turn?: number) => {
    const own = fields.filter((field) => field.side === side && field.turn === turn);
    return own.length > 0 && html`<div class="fields">${questions(own, localised, state)}</div>`;
  };

  /** The transcript, broken off after each reply that is asked about. */
  function annotated({ turns, indexes = [] }: SheetDialog, side?: Side): Markup {
    const pointers = fields.filter((field) => field.side === side && field.replies);
    const label = pointers.length === 1 ? pageText(localised, 'pointHere') : undefined;
    let start = 0;
    const parts = indexes.map((index, place) => {
      const own = asked(side, index + 1);
      const options = pointers.flatMap(
        (field) => pointerOption(field, index + 1, label, state) ?? [],
      );
      if (!own && options.length === 0) return undefined;
      const read = turns.slice(start, place + 1);
      start = place + 1;
      return html`${transcript(read, localised)}<div class="reply">${own}${options}</div>`;
    });
    return html`${parts}${(start === 0 || start < turns.length) && transcript(turns.slice(start), localised)}`;
  }

  const column = (dialog: SheetDialog, side: Side) =>
    html`<div class="card"><h2>${pageText(localised, 'side', { side: side.toUpperCase() })}</h2>${annotated(dialog, side)}${asked(side)}</div>`;
  const reading = other
    ? html`<div class="sides">${column(shown, 'a')}${column(other, 'b')}</div>`
    : html`<div class="card">${annotated(shown)}</div>`;
  // A disabled default button keeps Enter in a field from sending the form.
  return html`<div class="sheet${other && ' pair'}">
<div class="reading">${header}${reading}</div>
<div class="card questions"><input type="submit" disabled hidden>${asked()}${actions}</div>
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
    const heading = pageText(questionnaire, shown.other ? 'pairStep' : 'step', {
      number: index + 1,
      count: sheets.length,
    });
    return sheet(shown, questionnaire, { header: html`<h2>${heading}</h2>` });
  });
  const title = titleOf(questionnaire);
  const body = html`<main><h1 dir="auto">${title}</h1>${instructions(questionnaire)}${reference(questionnaire, { open: true })}${wrap(html`${numbered}`)}</main>
<script>${raw(formScript)}</script>`;
  return `${localisedPage(questionnaire, title, body, formStyles)}`;
}
