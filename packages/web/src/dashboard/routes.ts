import { DialometerError, type ErrorCode } from '@dialometer/core/error';
import { liveScores } from '@dialometer/pipeline/report/live-scores';
import { listScopes } from '@dialometer/pipeline/scope/report-scopes';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { securityHeaders } from '../server/security-headers.ts';
import { accessBy } from './access.ts';
import { act } from './actions.ts';
import { batchesPage } from './batches-page.ts';
import { dialogPage } from './dialog-page.ts';
import { dialogsPage } from './dialogs-page.ts';
import { overviewPage, trustPage, weakSpotsPage } from './findings-pages.ts';
import { framed, messagePage, type Tab } from './frame.ts';
import { raterPage, ratersPage } from './rater-pages.ts';
import { dashboardStyles } from './styles.ts';
import { chosenScope, cleanQuery, type View, type Visit } from './visit.ts';

const PAGES: readonly [path: string, tab: Tab, view: (visit: Visit) => Promise<View>][] = [
  ['', '', overviewPage],
  ['weak-spots', 'weak-spots', weakSpotsPage],
  ['trust', 'trust', trustPage],
  ['dialogs', 'dialogs', dialogsPage],
  ['dialog', 'dialogs', dialogPage],
  ['raters', 'raters', ratersPage],
  ['rater', 'raters', raterPage],
  ['batches', 'batches', batchesPage],
];

const HEADERS = securityHeaders({ styles: [dashboardStyles] });
const MAX_FORM_BYTES = 16 * 1024;
/** An empty workspace is no failure: its page says how to begin. */
const STATUSES: Partial<Record<ErrorCode, 200 | 400 | 404>> = {
  'not-ready': 200,
  'invalid-input': 400,
  'not-found': 404,
};

const LOCKED = messagePage(
  'This page is for the owner.',
  html`Open the dashboard link that <code>dialometer serve</code> printed when it last started.`,
);
const FOREIGN_FORM = messagePage(
  'Nothing was changed.',
  'The form did not come from this dashboard, or is out of date. Go back and reload the page.',
);

export function dashboardLink(serverUrl: string, secret: string): string {
  return `${serverUrl}/dashboard/?key=${encodeURIComponent(secret)}`;
}

export function dashboardRoutes(workspace: Workspace, secret: string): Hono {
  const access = accessBy(secret);
  const scoresOf = liveScores(workspace);

  async function visitOf(c: Context): Promise<Visit> {
    const query = cleanQuery(c.req.query());
    const scopes = await listScopes(workspace);
    const scope = chosenScope(scopes, query);
    return {
      workspace,
      scope,
      scopes,
      query,
      formToken: access.formToken,
      scores: () => scoresOf(scope),
    };
  }

  const app = new Hono();
  app.get('/dashboard', (c) => c.redirect(`dashboard/${new URL(c.req.url).search}`));
  app.use('/dashboard/*', async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    return access.admits(c) ? next() : c.html(LOCKED, 401);
  });

  for (const [path, tab, viewOf] of PAGES) {
    app.get(`/dashboard/${path}`, async (c) => {
      const visit = await visitOf(c);
      const view = await viewOf(visit);
      if (view.onward) c.header('Refresh', `0; url=${view.onward}`);
      return c.html(framed(visit, tab, view));
    });
  }

  for (const page of ['dialog', 'rater']) {
    app.post(`/dashboard/${page}`, bodyLimit({ maxSize: MAX_FORM_BYTES }), async (c) => {
      const form = await c.req.parseBody();
      if (!access.isFormToken(form.token)) return c.html(FOREIGN_FORM, 403);
      return c.redirect(await act(await visitOf(c), page, form), 303);
    });
  }

  return app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    const known = error instanceof DialometerError ? error : undefined;
    const text = html`${known?.remedy ?? 'Reload the page in a moment.'} <a href="./">Go to the overview</a>`;
    return c.html(messagePage(`${error.message}.`, text), (known && STATUSES[known.code]) ?? 500);
  });
}
