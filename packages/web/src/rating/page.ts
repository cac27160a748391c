import { htmlPage, type Markup } from '@dialometer/core/html';
import type { Context } from 'hono';
import { html } from 'hono/html';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { privatePages } from '../server/secure-headers.ts';
import { pageStyles } from './styles.ts';

/** The page works without it. It keeps answers that are not yet sent across a reload of the tab. */
export const draftScript = `
const form = document.forms[0];
const key = location.pathname + form.elements.step.value;
for (const [name, value] of new URLSearchParams(sessionStorage[key])) form.elements[name].value = value;
form.oninput = () => { sessionStorage[key] = new URLSearchParams(new FormData(form)); };
`;

export const pageHeaders = privatePages({
  styles: [pageStyles],
  scripts: [draftScript],
  audio: true,
});

export interface Page {
  readonly title: string;
  readonly body: Markup;
  readonly headers?: Record<string, string>;
}

export function respond(c: Context, page: Page, status: ContentfulStatusCode = 200) {
  const { title, body, headers } = page;
  return c.html(htmlPage(title, body, pageStyles), status, headers);
}

const EMBLEMS = {
  talk: 'M4 5h16v11H10l-4.5 4v-4H4zM8.5 9h7M8.5 12.2h4',
  done: 'M5 12.5l4.5 4.5L19 7.5',
  note: 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M12 11v5M12 8v.01',
};

/** A page that is one card of text. */
export function cardPage(emblem: keyof typeof EMBLEMS, title: string, content: Markup): Page {
  const body = html`<main class="narrow"><div class="card">
<svg class="emblem" viewBox="0 0 24 24" aria-hidden="true"><path d="${EMBLEMS[emblem]}"/></svg>
<h1 dir="auto">${title}</h1>
${content}
</div></main>`;
  return { title, body };
}
