import type { Wording } from '@dialometer/core/advice';
import { DialometerError, type ErrorCode } from '@dialometer/core/error';
import { backgroundUpdates, liveScores } from '@dialometer/pipeline/freshness/background';
import { listScopes } from '@dialometer/pipeline/scope/report-scopes';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { privatePages } from '../server/secure-headers.ts';
import { accessBy } from './access.ts';
import { act } from './actions.ts';
import { batchesPage } from './batches-page.ts';
import { dialogPage } from './dialog-page.ts';
import { dialogsPage } from './dialogs-page.ts';
import { overviewPage, trustPage, weakSpotsPage } from './findings-pages.ts';
import { framed, messagePage, type Tab } from './frame.ts';
import { raterPage, ratersPage } from './rater-pages.ts';
import { dashboardStyles } from './styles.ts';
import { advised, chosenScope, cleanQuery, type View, type Visit, wordingOf } from './visit.ts';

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

type Env = { Variables: { wording?: Wording } };

const MAX_FORM_BYTES = 16 * 1024;
/** An empty workspace is no failure: its page says how to begin. */
const STATUSES: Partial<Record<ErrorCode, 200 | 400 | 404>> = {
  'not-ready': 200,
  'invalid-input': 400,
  'not-found': 404,
};

const LOCKED = messagePage(
  'This page is for the owner.',
  'Open the dashboard link that the server gave when it last started.',
);
const FOREIGN_FORM = messagePage(
  'Nothing was changed.',
  'The form did not come from this dashboard, or is out of date. Go back and reload the page.',
);

export function dashboardLink(serverUrl: string, secret: string): string {
  return `${serverUrl}/dashboard/?key=${encodeURIComponent(secret)}`;
}

export function dashboardRoutes(workspace: Workspace, secret: string): Hono<Env> {
  const access = accessBy(secret);
  const updateOf = backgroundUpdates(workspace);
  const scoresOf = liveScores(workspace);

  async function visitOf(c: Context<Env>): Promise<Visit> {
    const query = cleanQuery(c.req.query());
    const scopes = await listScopes(workspace);
    const scope = chosenScope(scopes, query);
    c.set('wording', wordingOf({ workspace, scope }));
    return {
      workspace,
      scope,
      scopes,
      query,
      formToken: access.formToken,
      update: await updateOf(scope),
      scores: () => scoresOf(scope),
    };
  }

  const app = new Hono<Env>();
  app.get('/dashboard', (c) => c.redirect(`dashboard/${new URL(c.req.url).search}`));
  app.use('/dashboard/*', privatePages({ styles: [dashboardStyles] }));
  app.use('/dashboard/*', async (c, next) => (access.admits(c) ? next() : c.html(LOCKED, 401)));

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
    const status = (known && STATUSES[known.code]) ?? 500;
    // The address of the request may hold the secret, so it stays out of the log.
    if (status === 500) workspace.reporter.warn(`A dashboard page failed: ${error.message}`);
    const remedy = known
      ? advised(known.advice.remedy, c.get('wording') ?? workspace.reporter.wording)
      : 'Reload the page in a moment.';
    const text = html`${remedy} <a href="./">Go to the overview</a>`;
    return c.html(messagePage(`${error.message}.`, text), status);
  });
}
