// What an owner does in a browser, from the headline to a batch, while raters are at work.

import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { seededRandom } from '@dialometer/core/random';
import { hitStatus } from '@dialometer/pipeline/batches/status';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { importScores } from '@dialometer/pipeline/import/import-scores';
import { query } from '@dialometer/pipeline/query';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { type RunningServer, startServer } from '@dialometer/web/server/start-server';
import type { Page } from 'playwright-core';
import {
  afterAll,
  beforeAll,
  describe,
  expect,
  it,
  onTestFinished,
  type TestContext,
} from 'vitest';
import { plantedLogs } from '../scripts/support/planted-causes.ts';
import { accessibilityViolations, browserFor, closeBrowser, viewports } from './support/browser.ts';
import { campaignOn } from './support/campaign.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const logs = plantedLogs(seededRandom(2), 600, {
  kind: 'tool',
  value: 'send_mail',
  goodShare: 0.05,
});
const dayOf = (index: number) => `2026-03-0${1 + (Math.floor(index / 2) % 4)}`;
const dialogs = logs.map(({ dialog }, index) => ({
  ...dialog,
  startedAt: `${dayOf(index)}T12:00:00Z`,
}));
const rated = logs.filter((_, index) => index % 3 > 0);
const ratingsBy = (raterId: string, start: number, end: number) =>
  rated.slice(start, end).flatMap(({ dialog, good }) => [
    { dialogId: dialog.id, raterId, question: 'solved', value: good ? 3 : 1 },
    { dialogId: dialog.id, raterId, question: 'tone', value: 3 },
  ]);

afterAll(closeBrowser);

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  let server: RunningServer;

  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    const corpus = 'shop';
    await importDialogs(workspace, { corpus, dialogs });
    const ratings = [...ratingsBy('ann', 0, rated.length), ...ratingsBy('bob', 0, 60)];
    await importRatings(workspace, {
      corpus,
      questionnaire: builtInQuestionnaire('agent'),
      ratings,
    });
    const verdicts = logs.map(
      ({ dialog, good }, at) => `${dialog.id},${good === at % 7 > 0 ? 3 : 1}`,
    );
    const file = workspace.write('judge.csv', ['dialog_id,solved', ...verdicts].join('\n'));
    await importScores(workspace, { corpus, files: [file] });
    await validateLabels(workspace, { corpus });
    server = await startServer(workspace, { port: 0 });
  });

  afterAll(async () => {
    await server.close();
    await workspace.close();
  });

  const rows = async (statement: string) => (await query(workspace, statement)).rows;

  async function open(context: TestContext, path = '?corpus=shop') {
    const page = await (await browserFor(context)).newPage({ viewport: viewports.desktop });
    onTestFinished(() => page.close());
    const address = new URL(path, server.dashboard);
    address.searchParams.set('key', new URL(server.dashboard).searchParams.get('key')!);
    await page.goto(address.href);
    return page;
  }

  async function click(page: Page, role: 'link' | 'button', name: string | RegExp) {
    const loaded = page.waitForEvent('load');
    await page.getByRole(role, { name, exact: true }).first().click();
    await loaded;
  }

  const textOf = async (page: Page, selector = 'main') =>
    await page.locator(selector).first().innerText();
  const countOn = async (page: Page) => Number.parseInt(await textOf(page, '.count'), 10);

  it('leads from the headline to a weak spot’s dialogs, and on to a batch of them', async (context) => {
    const page = await open(context);
    await click(page, 'link', 'See why it fails');
    expect(await textOf(page, '#gap')).toMatch(/Where does v2 fall behind v1.*Calls send_mail/s);
    expect(await accessibilityViolations(page)).toEqual([]);
    await click(page, 'link', 'Calls send_mail');
    const own = dialogs.filter(
      ({ system, turns }) =>
        system === 'v2' && turns.some(({ tool }) => tool?.name === 'send_mail'),
    );
    expect(await countOn(page)).toBe(own.length);
    const labels = await page.locator('tbody .tag').allInnerTexts();
    expect(labels).toEqual(labels.toSorted());
    const first = await textOf(page, 'tbody a');
    await click(page, 'link', first);
    expect(await page.locator('.noted small').allInnerTexts()).toContain('Calls send_mail');
    expect(await textOf(page, '.metadata')).toContain(
      own.find(({ id }) => id === first)!.meta.region,
    );
    await click(page, 'link', 'Back to the list');
    expect(await countOn(page)).toBe(own.length);

    await page.getByLabel('How many dialogs').fill('3');
    await click(page, 'button', 'Rate the first of this list');
    expect(await textOf(page, '.meters')).toContain('0 of 3');
    expect((await fetch(await textOf(page, '.address'))).status).toBe(200);
    expect(
      await rows(`select purpose from draws where seed is null order by id desc limit 1`),
    ).toEqual([['targeted']]);
  });

  it('starts a random sample of the system that a list shows', async (context) => {
    const corpus = 'sampled';
    await importDialogs(workspace, { corpus, dialogs: dialogs.slice(0, 20) });
    const page = await open(context, `dialogs?corpus=${corpus}&system=v2`);
    await page.getByLabel('How many dialogs').fill('4');
    await page.getByLabel('Raters for each').fill('2');
    await click(page, 'button', 'Rate a random sample of this system');
    expect(await textOf(page, '[role=status]')).toContain('The batch is open');
    expect((await hitStatus(workspace, { corpus })).batches).toMatchObject([
      { dialogs: { total: 4 }, places: { total: 2 } },
    ]);
    expect(
      await rows(`
        select distinct purpose, system from draws
        join drawn_dialogs on draw_id = draws.id join dialogs on dialogs.id = dialog_id
        where draws.id = (select max(id) from draws)`),
    ).toEqual([['random', 'v2']]);
  });

  it('opens a slice, a day and a cell of the judge’s table, for any question and period', async (context) => {
    const page = await open(context);
    expect(await accessibilityViolations(page)).toEqual([]);
    await click(page, 'link', 'islands');
    expect(await countOn(page)).toBe(
      dialogs.filter(({ meta }) => meta.region === 'islands').length,
    );
    await page.goBack();
    await page.locator('.picture a').first().click();
    await page.waitForURL(/first=2026-03-01/);
    expect(await countOn(page)).toBe(75);

    await click(page, 'link', 'Trust');
    const cell = page.getByRole('link', { name: /people say good, the judge bad/ });
    const inCell = Number(await cell.innerText());
    await click(page, 'link', /people say good, the judge bad/);
    expect(await countOn(page)).toBe(inCell);

    await click(page, 'link', 'Overview');
    await page.locator('.choices summary').click();
    await page.getByLabel('Question').selectOption('tone');
    await page.getByLabel('From').fill('2026-03-04');
    await page.getByLabel('Slice by').selectOption('region');
    await click(page, 'button', 'Show');
    expect(await textOf(page, '.lead')).toMatch(/tone.*from 2026-03-04.*100%/s);
    await click(page, 'link', 'Dialogs');
    expect(await countOn(page)).toBe(150);
    await page.locator('.choices summary').click();
    await page.getByLabel('From').fill('2027-01-01');
    await click(page, 'button', 'Show');
    expect(await textOf(page)).toContain('No dialog started in that period');
    expect(await page.locator('nav, .choices').count()).toBe(2);
  });

  it('finds several words, with a count, highlights and pages both ways', async (context) => {
    const page = await open(context, 'dialogs?corpus=shop');
    await page.getByLabel('Id or words').fill('writing REFUND');
    await click(page, 'button', 'Search');
    const expected = dialogs.filter(({ turns }) => /refund/i.test(turns[0]!.text)).length;
    expect(await countOn(page)).toBe(expected);
    expect(new Set(await page.locator('mark').allInnerTexts())).toEqual(
      new Set(['writing', 'refund']),
    );
    const first = await textOf(page, 'tbody a');
    await click(page, 'link', 'Next page');
    await click(page, 'link', 'Previous page');
    expect(await textOf(page, 'tbody a')).toBe(first);
    await page.goto(`${page.url()}&from=5000`);
    expect(await page.locator('tbody tr').count()).toBe(expected % 50 || 50);
    expect(await page.getByRole('link', { name: 'Next page' }).count()).toBe(0);
  });

  it('says what a decision on a rater covers, keeps single ones, and reports them as the owner’s', async (context) => {
    const page = await open(context, 'rater?corpus=shop&id=bob');
    await click(page, 'button', 'Leave all to the rules');
    expect(await textOf(page, '[role=status]')).toBe('The rules decide again.');
    await click(page, 'link', 'Next page');
    await click(page, 'button', 'Exclude');
    expect(page.url()).toMatch(/from=50#r/);
    expect(await textOf(page, ':target')).toContain('excluded by you');
    const again = await page
      .locator(':target form')
      .evaluate(async (form: HTMLFormElement) => [form.getAttribute('action'), form.token.value]);
    await click(page, 'button', 'Undo');
    const second = await page.request.post(new URL(again[0], page.url()).href, {
      form: { action: 'undo', token: again[1] },
    });
    expect(second.status()).toBe(200);

    await click(page, 'button', 'Exclude all');
    expect(await textOf(page, '#decision')).toContain('also what they hand in later');
    expect(await page.getByRole('button', { name: 'Undo' }).count()).toBe(0);
    await click(page, 'button', 'Use anyway');
    await click(page, 'button', 'Stop excluding all');
    await click(page, 'button', 'Exclude all');
    expect(await rows(`select count(*) from overrides where decision = 'use'`)).toEqual([[1]]);
    await importRatings(workspace, { corpus: 'shop', ratings: ratingsBy('bob', 60, 61) });
    await page.reload();
    expect((await page.locator('.responses .tag').allInnerTexts()).at(-1)).toBe('excluded by you');

    await click(page, 'link', rated[55].dialog.id);
    await page.getByLabel(/Did the agent solve/).selectOption('Partly');
    await click(page, 'button', 'Settle label');
    await click(page, 'button', 'Withdraw my answer');
    await page.goBack();
    expect(await textOf(page)).not.toContain('The label is settled.');
    await page.getByLabel(/Did the agent solve/).selectOption('Partly');
    await click(page, 'button', 'Mark as gold');
    expect(await page.getByRole('button', { name: /Settle/ }).innerText()).toContain(
      'end gold status',
    );
    await click(page, 'link', 'Trust');
    expect(await textOf(page, '.methods')).toMatch(
      /checks excluded none of.*own decision, we excluded 120 ratings, kept 1 rating.* 1 gold label/,
    );
  });

  it('awaits the ratings of a running Prolific batch, and leads from it to the answer', async (context) => {
    const campaign = await campaignOn(workspace, 'prolific', { dialogs: numberedDialogs(12) });
    onTestFinished(() => campaign.standIn.close());
    await campaign.publish({ sample: 8, raters: 1 });
    await campaign.work({ assignments: 2 });
    const page = await open(context, `batches?corpus=${campaign.corpus}`);
    expect((await page.reload())!.headers().refresh).toBe('20');
    await click(page, 'link', 'See the answer so far');
    const overview = () => page.reload().then(() => textOf(page));
    await expect
      .poll(overview, { timeout: 60_000 })
      .toMatch(/4 drawn dialogs whose.*Ratings are awaited/s);
  });

  it('counts the labels of a question whose answers are words', async (context) => {
    const options = ['refund', 'other'].map((value) => ({ value, label: value }));
    const questions = [{ id: 'about', prompt: 'About?', type: 'nominal' as const, options }];
    const corpus = 'words';
    await importDialogs(workspace, { corpus, dialogs: dialogs.slice(0, 60) });
    await importRatings(workspace, {
      corpus,
      questionnaire: { id: corpus, target: 'about', questions },
      ratings: dialogs
        .slice(0, 40)
        .map(({ id }) => ({ dialogId: id, question: 'about', value: 'other' })),
    });
    await validateLabels(workspace, { corpus });
    expect(await textOf(await open(context, '?corpus=words'), '.checks')).toContain('40 of 60');
  });
});
