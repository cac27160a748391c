import { PAGE_LANGUAGES } from '@dialometer/core/page-texts';
import { type Problem, type Refusal, refusalPage } from '@dialometer/crowd/form/card-pages';
import { localisedPage } from '@dialometer/crowd/form/hit-form';
import type { Page } from '@dialometer/crowd/form/page';
import { pageStyles } from '@dialometer/crowd/form/page-styles';
import { formScript } from '@dialometer/crowd/form/script';
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import { html, raw } from 'hono/html';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { privatePages } from '../server/secure-headers.ts';
import { draftScript } from './drafts.ts';

// Two scripts, so that the keys work where the browser forbids storage.
const scripts = [draftScript, formScript];

export const pageHeaders = privatePages({ styles: [pageStyles], scripts, audio: true });

export function respond(c: Context, page: Page, status: ContentfulStatusCode = 200) {
  const body = html`${page.body}${scripts.map((script) => html`<script>${raw(script)}</script>`)}`;
  return c.html(localisedPage(page.localised, page.title, body, pageStyles), status);
}

const STATUSES: Record<Problem, ContentfulStatusCode> = {
  notAdmitted: 403,
  unknown: 404,
  full: 409,
  idInUse: 409,
  finished: 409,
  closed: 410,
  tooLarge: 413,
  tooMany: 429,
  failure: 503,
};

export function refuse(c: Context, refusal: Refusal) {
  const status = STATUSES[refusal.problem];
  // The link itself is sound: only an attempt to start fails.
  const onlyLooks = c.req.method !== 'POST' && (status === 409 || status === 410);
  return respond(c, refusalPage(refusal), onlyLooks ? 200 : status);
}

/** A request that failed, in the words of its work where that is known, and else the browser's. */
export function problem(c: Context, name: Problem) {
  if (name === 'tooMany') c.header('Retry-After', '60');
  const language = accepts(c, {
    header: 'Accept-Language',
    supports: PAGE_LANGUAGES,
    default: 'en',
  });
  return refuse(c, { questionnaire: c.get('questionnaire') ?? { language }, problem: name });
}
