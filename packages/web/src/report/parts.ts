// The small pieces that the report and the dashboard are made of.

import type { Markup } from '@dialometer/core/html';
import { html } from 'hono/html';

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export function section(title: string, content: Content): Markup {
  return html`<section><h2>${title}</h2>${content}</section>`;
}

export function card(title: string, about: Content, content: Content): Markup {
  return html`<div class="card"><h3 dir="auto">${title}</h3>${about && html`<p class="about">${about}</p>`}${content}</div>`;
}

/** Side by side where there is room. */
export function columns(...cards: Content[]): Markup {
  return html`<div class="columns">${cards}</div>`;
}

/** In place of a part that has no data. */
export function missing(what: string): Markup {
  return html`<p class="missing">${what}</p>`;
}

export function footnote(content: Content): Markup {
  return html`<p class="footnote">${content}</p>`;
}

export function tag(text: string, kind: 'good' | 'bad' | 'neutral' = 'neutral'): Markup {
  return html`<span class="tag ${kind}">${text}</span>`;
}

export interface Column<Row> {
  readonly heading: string;
  cell(row: Row): Content;
  /** Figures stand to the right. */
  readonly numeric?: boolean;
  /** On a phone it takes a whole line, and speaks for itself. */
  readonly wide?: boolean;
}

/** On a phone, each row becomes a block in which every cell has its heading. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): Markup {
  const align = ({ numeric, wide }: Column<Row>) => (numeric ? 'numeric' : wide ? 'wide' : 'text');
  return html`<table class="plain"><thead><tr>${columns.map(
    (column) => html`<th scope="col" class="${align(column)}">${column.heading}</th>`,
  )}</tr></thead><tbody>${rows.map(
    (row) =>
      html`<tr>${columns.map(
        (column) =>
          html`<td class="${align(column)}" data-heading="${column.heading}">${column.cell(row)}</td>`,
      )}</tr>`,
  )}</tbody></table>`;
}

/** A few large figures in a row. */
export function facts(entries: readonly (readonly [name: string, figure: string])[]): Markup {
  return html`<dl class="facts">${entries.map(([name, figure]) => html`<div><dt>${name}</dt><dd>${figure}</dd></div>`)}</dl>`;
}

export const brand = html`<span class="brand"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M4.2 18a9 9 0 1 1 15.6 0M12 13.5l4-4.5"/></svg>Dialometer</span>`;
