import type { Markup } from '@dialometer/core/html';
import { htmlPage } from '@dialometer/core/html';
import { listed } from '@dialometer/core/phrases';
import { PAGE_SIZE } from '@dialometer/pipeline/report/browse';
import type { Scope } from '@dialometer/pipeline/scope/scope';
import { html } from 'hono/html';
import { brand, type Content } from '../report/parts.ts';
import { dashboardStyles } from './styles.ts';
import {
  address,
  advised,
  type Query,
  startOf,
  type View,
  type Visit,
  wordingOf,
} from './visit.ts';

const TABS = {
  '': 'Overview',
  'weak-spots': 'Weak spots',
  trust: 'Trust',
  dialogs: 'Dialogs',
  raters: 'Raters',
  batches: 'Batches',
};

export type Tab = keyof typeof TABS;

export function framed(visit: Visit, tab: Tab, { title, body }: View, choices?: Content): Markup {
  const tabs = Object.entries(TABS).map(
    ([page, name]) =>
      html`<a href="${address(visit, page)}"${page === tab && html` aria-current="page"`}>${name}</a>`,
  );
  const page = html`<header class="bar"><div class="masthead">${brand}${scopeMenu(visit, tab)}
<nav aria-label="Dashboard">${tabs}</nav></div></header><main>${visit.notice && html`<p class="notice done" role="status">${visit.notice}</p>`}${staleNotice(visit)}${choices}${body}</main>`;
  return htmlPage(`${title} · ${visit.scope.corpus.name} · Dialometer`, page, dashboardStyles);
}

function staleNotice(visit: Visit): Content {
  const { changes, obstacle } = visit.update;
  const outlook = obstacle
    ? advised(obstacle, wordingOf(visit))
    : 'It is being brought up to date: reload in a moment.';
  return (
    changes.length > 0 &&
    html`<p class="notice doubtful">This page lacks the latest changes to ${listed(changes)}. ${outlook}</p>`
  );
}

function scopeMenu({ scope, scopes }: Visit, tab: Tab): Content {
  const nameOf = ({ corpus, questionnaire }: Scope) =>
    scopes.filter((other) => other.corpus.id === corpus.id).length > 1
      ? `${corpus.name} · ${questionnaire.id}`
      : corpus.name;
  if (scopes.length === 1) return html`<bdi class="scope">${nameOf(scope)}</bdi>`;
  return html`<details class="scope"><summary><span class="unseen">Corpus: </span><bdi>${nameOf(scope)}</bdi></summary><ul>${scopes.map(
    (other) =>
      html`<li><a href="${address({ scope: other }, tab)}"><bdi>${nameOf(other)}</bdi></a></li>`,
  )}</ul></details>`;
}

/** A page that has only something to say. It shows nothing of the workspace. */
export function messagePage(title: string, text: Content): Markup {
  const body = html`<header class="masthead">${brand}</header><main><h1>${title}</h1><p class="lede">${text}</p></main>`;
  return htmlPage(`${title} · Dialometer`, body, dashboardStyles);
}

export function heading(title: Content, about?: Content): Markup {
  return html`<h1 class="title">${title}</h1>${about && html`<p class="intro">${about}</p>`}`;
}

export function link(visit: Visit, page: 'dialog' | 'rater', id: string, query?: Query): Markup {
  return html`<a class="name" href="${address(visit, page, { id, ...query })}"><bdi>${id}</bdi></a>`;
}

export function pager(
  visit: Visit,
  page: string,
  query: Query,
  next: number | undefined,
  start = startOf(visit),
): Content {
  const button = (text: string, from?: string) =>
    html`<a class="button" href="${address(visit, page, { ...query, from })}">${text}</a>`;
  const links = [
    start > 0 && button('Previous page', start > PAGE_SIZE ? `${start - PAGE_SIZE}` : undefined),
    next !== undefined && button('Next page', `${next}`),
  ];
  return links.some(Boolean) && html`<p class="buttons">${links}</p>`;
}
