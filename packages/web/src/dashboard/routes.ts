import { DialometerError, type ErrorCode } from '@dialometer/core/error';
import { backgroundUpdates } from '@dialometer/pipeline/freshness/background';
import { liveResults } from '@dialometer/pipeline/freshness/live-results';
import { listScopes } from '@dialometer/pipeline/scope/report-scopes';
import { withTarget } from '@dialometer/pipeline/scope/scope';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { privatePages } from '../server/secure-headers.ts';
import { accessBy } from './access.ts';
import { act, noticeAfter } from './actions.ts';
import { batchesPage } from './batches-page.ts';
import { choicesForm, choicesIn } from './choices.ts';
import { dialogPage } from './dialog-page.ts';
import { dialogsPage } from './dialogs-page.ts';
import { overviewPage, trustPage, weakSpotsPage } from './findings-pages.ts';
import { framed, heading, messagePage, type Tab } from './frame.ts';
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

/** The pages that depend on the question and the period. */
const WITH_CHOICES = ['', 'weak-spots', 'dialogs'];

type Env = { Variables: { visit?: Visit } };

/** Names the last action for the next page only, so that going back does not repeat its notice. */
const DONE_COOKIE = 'dialometer-done';

const MAX_FORM_BYTES = 16 * 1024;
/** An empty workspace is no failure: its page says how to begin. */
const STATUSES: Partial<Record<ErrorCode, 200 | 400 | 404 | 409>> = {
  refused: 400,
  conflict: 409,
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

export function dashboardLink(serverUrl: string, secret: string, page = ''): string {
  return `${serverUrl}/dashboard/${page}?key=${encodeURIComponent(secret)}`;
}

export function dashboardRoutes(workspace: Workspace, secret: string): Hono<Env> {
  const access = accessBy(secret);
  const updateOf = backgroundUpdates(workspace);
  const resultsOf = liveResults(workspace);

  async function visitOf(c: Context<Env>): Promise<Visit> {
    const query = cleanQuery(c.req.query());
    const scopes = await listScopes(workspace);
    const asked = chosenScope(scopes, query);
    const choices = choicesIn(asked, query);
    const scope = withTarget(asked, choices.question);
    const done = c.req.method === 'GET' ? getCookie(c, DONE_COOKIE) : undefined;
    if (done) c.header('Set-Cookie', `${DONE_COOKIE}=; Max-Age=0`, { append: true });
    const visit = {
      workspace,
      scope,
      scopes,
      choices,
      query,
      formToken: access.formToken,
      update: await updateOf(asked),
      live: resultsOf(scope),
      serverUrl: serverUrlOf(c),
      notice: noticeAfter(done),
    };
    c.set('visit', visit);
    return visit;
  }

  async function shown(visit: Visit, path: string, tab: Tab, view: View) {
    return framed(
      visit,
      tab,
      view,
      WITH_CHOICES.includes(path) && (await choicesForm(visit, path)),
    );
  }

  const app = new Hono<Env>();
  app.get('/dashboard', (c) => c.redirect(`dashboard/${new URL(c.req.url).search}`));
  app.use('/dashboard/*', privatePages({ styles: [dashboardStyles] }));
  app.use('/dashboard/*', async (c, next) => (access.admits(c) ? next() : c.html(LOCKED, 401)));

  for (const [path, tab, viewOf] of PAGES) {
    app.get(`/dashboard/${path}`, async (c) => {
      const visit = await visitOf(c);
      const view = await viewOf(visit);
      if (view.refreshSeconds !== undefined) c.header('Refresh', `${view.refreshSeconds}`);
      return c.html(await shown(visit, path, tab, view));
    });
  }

  for (const page of ['dialog', 'dialogs', 'rater']) {
    app.post(`/dashboard/${page}`, bodyLimit({ maxSize: MAX_FORM_BYTES }), async (c) => {
      const form = cleanQuery(await c.req.parseBody());
      if (!access.isFormToken(form.token)) return c.html(FOREIGN_FORM, 403);
      const onward = await act(await visitOf(c), page, form);
      c.header('Set-Cookie', `${DONE_COOKIE}=${form.action}; Max-Age=60; HttpOnly; SameSite=Lax`);
      return c.redirect(onward, 303);
    });
  }

  return app.onError(async (error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    const known = error instanceof DialometerError ? error : undefined;
    const status = (known && STATUSES[known.code]) ?? 500;
    // The address of the request may hold the secret, so it stays out of the log.
    if (status === 500) workspace.reporter.warn(`A dashboard page failed: ${error.message}`);
    const visit = c.get('visit');
    const remedy = known
      ? advised(known.advice.remedy, visit ? wordingOf(visit) : workspace.reporter.wording)
      : 'Reload the page in a moment.';
    const title = `${error.message}.`;
    if (!visit || status === 500) {
      return c.html(
        messagePage(title, html`${remedy} <a href="./">Go to the overview</a>`),
        status,
      );
    }
    const [path = '', tab = ''] = PAGES.find(([path]) => c.req.path.endsWith(`/${path}`)) ?? [];
    return c.html(await shown(visit, path, tab, { title, body: heading(title, remedy) }), status);
  });
}

/** A proxy's own path prefix cannot be known here, so the owner can correct this in the form. */
function serverUrlOf(c: Context): string {
  const { protocol, host, pathname } = new URL(c.req.url);
  const forwarded = (name: string) => c.req.header(`x-forwarded-${name}`)?.split(',')[0];
  const prefix = pathname.slice(0, pathname.lastIndexOf('/dashboard/'));
  return `${forwarded('proto') ?? protocol.slice(0, -1)}://${forwarded('host') ?? host}${prefix}`;
}
