import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { query } from '@dialometer/pipeline/query';
import { dialogIdsOf, listDialogs, WordSearch } from '@dialometer/pipeline/report/find-dialogs';
import { reportScope } from '@dialometer/pipeline/scope/report-scopes';

import { overrideVerdicts } from '@dialometer/pipeline/validation/decisions';
import type { DialogFilter } from '@dialometer/store/report/dialog-search';
import { type RunningServer, startServer } from '@dialometer/web/server/start-server';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, type TestContext } from 'vitest';
import {
  accessibilityViolations,
  browserFor,
  closeBrowser,
  scrollsSideways,
  viewports,
} from './support/browser.ts';
import { HASTY_RATER, MARKUP, PHONE, reportedCorpus } from './support/reported-corpus.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

const DIALOG = `call ${MARKUP}`;
const OTHER_CORPUS = `unrated ${MARKUP}`;
const PAGES = [
  '',
  'weak-spots',
  'trust',
  'dialogs',
  `dialog?id=${encodeURIComponent(DIALOG)}`,
  'raters',
  `rater?id=${encodeURIComponent(HASTY_RATER)}`,
  'batches',
];

let workspace: TestWorkspace;
let server: RunningServer;
let ratersLink: string;

beforeAll(async () => {
  workspace = await testWorkspace();
  server = await startServer(workspace, { port: 0, pathPrefix: '/eval' });
  await reportedCorpus(workspace, 'calls');
  const published = await publishHits(workspace, {
    platform: 'direct',
    sample: 5,
    name: MARKUP,
    url: server.url,
  });
  ratersLink = published.link!;
  const dialogs = Array.from({ length: 5000 }, (_, index) => ({
    id: `d${index}`,
    turns: [{ speaker: 'user' as const, text: index === 4100 ? 'a "Needle"\n100% Ärger' : 'hay' }],
  }));
  await importDialogs(workspace, { corpus: OTHER_CORPUS, dialogs });
});

afterAll(async () => {
  await closeBrowser();
  await server.close();
  await workspace.close();
});

const at = (page: string) => `${server.url}/dashboard/${page}`;
const rows = async (statement: string) => (await query(workspace, statement)).rows;

async function ownersCookie(headers = {}): Promise<string> {
  return (await fetch(server.dashboard, { headers })).headers.get('set-cookie')!;
}

async function ownersPage(context: TestContext, link = server.dashboard): Promise<Page> {
  const page = await (await browserFor(context)).newPage({ javaScriptEnabled: false });
  await page.goto(link);
  return page;
}

const follow = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).click();

async function press(page: Page, name: string, notice: string): Promise<void> {
  await page.getByRole('button', { name, exact: true }).first().click();
  await page.getByRole('status').filter({ hasText: notice }).waitFor();
}

it("admits nobody without the owner's secret, not even with a rater's link", async () => {
  const token = ratersLink.split('/').at(-1);
  const ratersPage = await fetch(ratersLink);
  expect(await ratersPage.text()).not.toContain('dashboard');
  const cookie = ratersPage.headers.get('set-cookie') ?? '';
  for (const address of [
    ...PAGES.map(at),
    at('?key='),
    at(`?key=${token}`),
    `${server.url}/dashboard`,
  ]) {
    const response = await fetch(address, { headers: { cookie } });
    expect(response.status, address).toBe(401);
    expect(await response.text()).not.toContain('calls');
  }
  await expect(startServer(workspace, { port: 0, secret: 'short' })).rejects.toThrow('guessed');
});

it('keeps its cookie from scripts, and from plain HTTP behind an HTTPS proxy', async () => {
  expect(await ownersCookie()).toMatch(/; HttpOnly; SameSite=Lax$/);
  expect(await ownersCookie({ 'x-forwarded-proto': 'https' })).toMatch(/; Secure$/);
});

it("changes nothing for a form that is not its own, even with the owner's cookie", async () => {
  const cookie = await ownersCookie();
  const form = await (await fetch(at('rater?id=rater-1'), { headers: { cookie } })).text();
  const token = form.match(/name="token" value="(.*?)"/)![1]!;
  const post = async (
    fields: Record<string, string>,
    headers = {},
    page = 'rater?rater=rater-1',
  ) => {
    const body = new URLSearchParams({ action: 'exclude', ...fields });
    return (await fetch(at(page), { method: 'POST', body, headers })).status;
  };
  expect(await post({}, { cookie })).toBe(403);
  expect(await post({ token: 'guess' }, { cookie })).toBe(403);
  expect(await post({ token })).toBe(401);
  expect(await post({ token }, { cookie }, 'rater')).toBe(400);
  expect(
    await post({ token, action: 'settle', answer: '9' }, { cookie }, 'dialog?dialog=call-5'),
  ).toBe(400);
  expect(await rows('select from overrides union all select from settled_answers')).toEqual([]);
});

it('answers bad addresses, and every page of a corpus without ratings', async () => {
  const headers = { cookie: await ownersCookie() };
  const statusOf = async (page: string) => (await fetch(at(page), { headers })).status;
  for (const page of ['dialog?id=nope', 'dialog?id=%00', 'rater?id=nope', '?corpus=nope']) {
    expect(await statusOf(page), page).toBe(404);
  }
  expect(await statusOf('dialogs?from=99999999999&kind=constructor&text=%00')).toBe(200);
  for (const page of [
    '?',
    'weak-spots?',
    'trust?',
    'dialogs?',
    'dialog?id=d1&',
    'raters?',
    'batches?',
  ]) {
    expect(await statusOf(`${page}corpus=${encodeURIComponent(OTHER_CORPUS)}`), page).toBe(200);
  }
});

it('goes on with a search where its time ran out, and matches only what was said', async () => {
  const scope = await reportScope(workspace, { corpus: OTHER_CORPUS });
  const list = await listDialogs(workspace, scope, {});
  const idsFor = async (text: string) => {
    const search = new WordSearch(workspace, scope, list, text);
    await search.advance(0);
    expect(search.read).toBe(1000);
    await Promise.all([search.advance(Infinity), search.advance(Infinity)]);
    return dialogIdsOf(workspace, search.found);
  };
  expect(await idsFor('speaker')).toEqual([]);
  expect(await idsFor('ä needle %')).toEqual(['d4100']);
  expect(await idsFor('"ä needle"')).toEqual([]);
  expect((await idsFor('d419')).slice(0, 2)).toEqual(['d419', 'd4190']);
});

it('filters dialogs by label and system as SQL does', async () => {
  const scope = await reportScope(workspace, { corpus: 'calls' });
  const idsOf = async (filter: DialogFilter) =>
    (await dialogIdsOf(workspace, await listDialogs(workspace, scope, filter))).sort();
  const expected = await rows(
    `select dialog_id from reports.dialogs where label = 'bad' and system = 'new' order by 1`,
  );
  expect(expected.length).toBeGreaterThan(0);
  expect(await idsOf({ kind: 'bad', system: 'new' })).toEqual(expected.flat());
  const disputed = await rows(`
    select dialog_id from reports.human_labels l join reports.ratings r using (dialog_id, question)
    where unsure and used group by 1 having min(r.value) < max(r.value) order by 1`);
  expect(disputed.length).toBeGreaterThan(0);
  expect(await idsOf({ kind: 'disputed' })).toEqual(disputed.flat());
});

it('shows markup as text on every page, accessibly, within its security policy', async (context) => {
  const page = await (await browserFor(context)).newPage({ viewport: viewports.desktop });
  const complaints: string[] = [];
  page.on('console', (message) => complaints.push(message.text()));
  await page.goto(server.dashboard);
  for (const address of PAGES) {
    await page.goto(at(address));
    const text = await page.locator('main').textContent();
    expect(text, address).toContain(MARKUP);
    expect(text, address).not.toContain(PHONE);
    expect(await page.locator('u, script').count(), address).toBe(0);
    expect(await accessibilityViolations(page), address).toEqual([]);
    await page.setViewportSize(viewports.phone);
    expect(await scrollsSideways(page), address).toBe(false);
    await page.setViewportSize(viewports.desktop);
  }
  expect(complaints).toEqual([]);
});

it('settles a label and marks gold without JavaScript, behind a proxy with its own prefix', async (context) => {
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers, url = '' } = incoming;
    if (!url.startsWith('/team/')) return void outgoing.writeHead(404).end();
    const forwarded = request(
      server.url + url.slice('/team'.length),
      { method, headers },
      (answer) => answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  context.onTestFinished(() => proxy.close().closeAllConnections());
  const outside = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/team`;
  const page = await ownersPage(context, server.dashboard.replace(server.url, outside));
  expect(await page.context().cookies()).toMatchObject([{ path: '/team/dashboard' }]);
  const label = () =>
    rows(`select basis, value from reports.human_labels where dialog_id like 'call %'`);
  const before = await label();

  await follow(page, 'Dialogs');
  await page.getByLabel('Id or words').fill(DIALOG);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.waitForURL(/text=/);
  await follow(page, DIALOG);
  await page.getByLabel('How good?').selectOption('poor');
  await press(page, 'Settle label', 'settled');
  expect(await label()).toEqual([['settled', 2]]);
  await press(page, 'Mark as gold', 'now gold');
  expect(await label()).toEqual([['gold', 2]]);
  await press(page, 'Withdraw as gold', 'no longer gold');
  expect(await label()).toEqual(before);
});

it('overrides verdicts, shows the effect at once, and switches corpus', async (context) => {
  const page = await ownersPage(context);
  const used = async () =>
    (await rows(`select used from reports.raters where rater_id like 'hasty%'`)).flat();
  await follow(page, 'Raters');
  await follow(page, HASTY_RATER);
  expect(await page.locator('.reason').first().textContent()).toMatch(/in 2 s|worked 2 s/);
  await press(page, 'Use anyway', 'are used');
  expect(await used()).toEqual([1]);
  await press(page, 'Exclude all', 'excluded');
  expect(await used()).toEqual([1]);
  await press(page, 'Leave all to the rules', 'rules decide');
  expect(await rows('select from overrides')).toEqual([]);

  for (const rater of ['rater-1', 'rater-2', 'rater-3']) {
    await overrideVerdicts(workspace, { corpus: 'calls', rater, decision: 'exclude' });
  }
  await follow(page, 'Overview');
  const checks = () => page.reload().then(() => page.locator('.checks').textContent());
  await expect.poll(checks).toContain('excluded 290 of 290');
  expect(await page.locator('h1').textContent()).toBe('There is no score yet.');

  await page.locator('.scope summary').click();
  await follow(page, OTHER_CORPUS);
  await follow(page, 'Dialogs');
  await follow(page, 'Next page');
  await page.waitForURL(/from=/);
  expect(await page.locator('tbody a').first().textContent()).toBe('d50');
});
