// The pages before and after the work, each one card of text.

import type { Markup } from '@dialometer/core/html';
import { isTextName, type Localised, pageText, type TextName } from '@dialometer/core/page-texts';
import { html } from 'hono/html';
import type { Exit } from '../platforms/platform.ts';
import { type Briefing, instructions, reference, titleOf } from './hit-form.ts';
import { duration, type FormTarget, type Page, quantity } from './page.ts';

/** What every card needs in order not to be a dead end. */
export interface CardContext {
  readonly questionnaire: Briefing;
  /** The organiser's email or web address. */
  readonly contact?: string;
  /** The way back for a panel's participant who has nothing to hand in. */
  readonly panelUrl?: string;
  /** The batch may gain further dialogs. */
  readonly moreLater?: boolean;
}

export interface Welcome extends CardContext {
  readonly dialogs?: number;
  readonly estimatedSeconds: number;
  readonly allowedSeconds: number;
  readonly progress: 'new' | 'begun' | 'finished';
}

/** `key` is in the form as well as in a cookie, so that a double click without cookies is one rater. */
export function welcomePage(welcome: Welcome, form: FormTarget, key = ''): Page {
  const { questionnaire, dialogs, estimatedSeconds, allowedSeconds, progress } = welcome;
  const text = (name: TextName) => pageText(questionnaire, name);
  const start = html`<form ${form} class="actions"><input type="hidden" name="key" value="${key}">
<button>${text(progress === 'new' ? 'start' : 'continue')}</button></form>`;
  if (progress === 'finished') {
    return card(
      welcome,
      'done',
      text('finishedTitle'),
      html`<p>${text('finishedHere')}</p>${start}`,
    );
  }
  return card(
    welcome,
    'talk',
    titleOf(questionnaire),
    html`${instructions(questionnaire)}${reference(questionnaire, { open: true })}
${facts(questionnaire, {
  conversations: dialogs,
  takesAbout: duration(Math.ceil(estimatedSeconds / 60) * 60, questionnaire),
  timeAllowed: duration(allowedSeconds, questionnaire),
})}
<h2>${text('beforeStart')}</h2>
<ul><li>${text('consentChoice')}</li><li>${text('consentData')}</li><li>${text('consentConfidential')}</li></ul>
${start}`,
  );
}

export interface Ending extends CardContext {
  readonly answered: number;
  /** False if the place went back to the pool first, so that the answers cannot be used. */
  readonly counted: boolean;
  /** The number by which the organiser finds this work. */
  readonly reference: number;
  readonly exit: Exit;
  /** The dialogs that this rater can go on to, counted no further than `MOST_COUNTED`. */
  readonly left: number;
  /** Other answers came after the work was finished, and were not taken. */
  readonly unsaved?: boolean;
}

export const MOST_COUNTED = 100;
export const REDIRECT_SECONDS = 3;

/** Where the rater is sent on to, unless there is a code to copy or a notice to read first. */
export function redirectOf({ counted, unsaved, exit: { url, code } }: Ending): string | undefined {
  return counted && !unsaved && url?.includes(code ?? '') ? url : undefined;
}

export function endingPage(ending: Ending, moreForm: FormTarget): Page {
  const { questionnaire, answered, exit, left } = ending;
  const text = (name: TextName, values = {}) => pageText(questionnaire, name, values);
  const more =
    left > 0
      ? html`<form ${moreForm} class="actions"><button>${text('more')}</button></form>`
      : ending.moreLater && comeBack(questionnaire);
  const counts = facts(questionnaire, {
    rated: answered,
    left: left < MOST_COUNTED ? left : `${MOST_COUNTED}+`,
  });
  if (!ending.counted) {
    const apology =
      answered > 0 && html`<p>${text('lostWork', { reference: ending.reference })}</p>`;
    const content = html`<p>${text('lost')}</p>${apology}${counts}${wayOut(ending, exit)}${more}`;
    return card(ending, 'note', text('lostTitle'), content);
  }

  const time = quantity(REDIRECT_SECONDS, 'second', questionnaire);
  return card(
    ending,
    'done',
    text('thanks'),
    html`${ending.unsaved && html`<p class="notice" role="alert">${text('notSaved')}</p>`}
<p>${text('saved')} ${!more && !exit.code && !exit.url && text('close')}</p>
${redirectOf(ending) && html`<p class="notice">${text('redirect', { time })}</p>`}
${counts}${wayOut(ending, exit)}${more}`,
  );
}

export type Problem =
  | 'full'
  | 'closed'
  | 'idInUse'
  | 'finished'
  | 'notAdmitted'
  | 'unknown'
  | 'tooLarge'
  | 'tooMany'
  | 'failure';

export interface Refusal extends CardContext {
  readonly problem: Problem;
  /** Why the rater is not admitted: the name of a text, or a platform's own sentence. */
  readonly reason?: string;
  /** There if the platform holds a paid place for them. */
  readonly exit?: Exit;
}

export function refusalPage(refusal: Refusal): Page {
  const { questionnaire, problem, exit } = refusal;
  const { reason = exit ? 'paidAnyway' : problem } = refusal;
  const cause = isTextName(reason) ? pageText(questionnaire, reason) : reason;
  const title = pageText(questionnaire, `${problem}Title`);
  if (refusal.moreLater) return card(refusal, 'note', title, comeBack(questionnaire));
  return card(refusal, 'note', title, html`<p>${cause}</p>${wayOut(refusal, exit)}`);
}

function comeBack(localised: Localised): Markup {
  return html`<p>${pageText(localised, 'moreLater')}</p>
<p class="actions"><a class="button" href="">${pageText(localised, 'lookAgain')}</a></p>`;
}

function wayOut({ questionnaire, panelUrl }: CardContext, { code, url }: Exit = {}): Markup {
  const text = (name: TextName) => pageText(questionnaire, name);
  const back = url ?? panelUrl;
  return html`${code && html`<h2>${text('codeHeading')}</h2><p class="code" dir="ltr">${code}</p><p>${text(url?.includes(code) ? 'codeInLink' : 'enterCode')}</p>`}
${back && html`<p class="actions"><a class="button" href="${back}">${text('toPanel')}</a></p>`}`;
}

function facts(localised: Localised, values: Partial<Record<TextName, string | number>>): Markup {
  return html`<dl class="facts">${Object.entries(values).map(
    ([name, value]) =>
      value !== undefined &&
      html`<div><dt>${pageText(localised, name as TextName)}</dt><dd>${value}</dd></div>`,
  )}</dl>`;
}

const EMBLEMS = {
  talk: 'M4 5h16v11H10l-4.5 4v-4H4zM8.5 9h7M8.5 12.2h4',
  done: 'M5 12.5l4.5 4.5L19 7.5',
  note: 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M12 11v5M12 8v.01',
};

function card(
  { questionnaire, contact }: CardContext,
  emblem: keyof typeof EMBLEMS,
  title: string,
  content: Markup,
): Page {
  const address = contact && (/^https?:/.test(contact) ? contact : `mailto:${contact}`);
  const body = html`<main class="narrow"><div class="card">
<svg class="emblem" viewBox="0 0 24 24" aria-hidden="true"><path d="${EMBLEMS[emblem]}"/></svg>
<h1 dir="auto">${title}</h1>
${content}
<p class="contact aside">${pageText(questionnaire, contact ? 'contact' : 'noContact')} ${address && html`<a href="${address}" dir="ltr">${contact}</a>`}</p>
</div></main>`;
  return { localised: questionnaire, title, body };
}
