import type { Dialog } from '@dialometer/core/dialog';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { mturkForm } from '@dialometer/crowd/platforms/mturk/form';
import { hitForms } from '@dialometer/pipeline/rating/hit-forms';
import { recordPostedWork } from '@dialometer/pipeline/rating/posted-work';
import { batchById } from '@dialometer/store/batches/batches';
import { itemsOfHit, progressOfHits } from '@dialometer/store/batches/hits';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import { type RunningServer, startServer } from '@dialometer/web/server/start-server';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, type TestContext } from 'vitest';
import {
  accessibilityViolations,
  browserFor,
  closeBrowser,
  scrollsSideways,
  viewports,
} from './support/browser.ts';
import { campaignOn } from './support/campaign.ts';
import { directBatch, ratingCounts } from './support/direct-batch.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

const MARKUP = '<script>alert(1)</script><img src=x> AT&amp;T ]]> 😀';

const dialogs: Dialog[] = ['a', 'b'].map((id) => ({
  id,
  turns: [
    { speaker: 'user', text: MARKUP },
    { speaker: 'tool', text: `folded ${MARKUP}`, tool: { name: MARKUP, phase: 'call' } },
    { speaker: 'system', text: 'w'.repeat(300), audio: 'http://127.0.0.1/hello.wav' },
    { speaker: 'user', text: '' },
    { speaker: 'human', text: 'مرحبا' },
  ],
}));

const options = ['Poor', 'Fair', '"Good" <b>'].map((label, value) => ({ value, label }));
const questionnaire: Questionnaire = {
  id: 'every-type',
  title: MARKUP,
  instructions: MARKUP,
  target: 'quality',
  questions: [
    { id: 'quality', prompt: MARKUP, type: 'ordinal', options },
    { id: 'recommend', prompt: 'Recommend?', type: 'interval', min: 0, max: 10 },
    { id: 'share', prompt: 'Share solved', type: 'interval', min: 0, max: 100 },
    { id: 'note', prompt: 'Anything else?', type: 'text' },
  ],
};

let workspace: TestWorkspace;
let server: RunningServer;

beforeAll(async () => {
  workspace = await testWorkspace();
  server = await startServer(workspace, { port: 0 });
});

afterAll(async () => {
  await closeBrowser();
  await server.close();
  await workspace.close();
});

const publish = (corpus: string, more = {}) =>
  directBatch(workspace, corpus, dialogs, { questionnaire, url: server.url, ...more });

async function expectRated(corpus: string) {
  expect((await ratingCounts(workspace, corpus)).map(({ ratings }) => ratings)).toEqual([1, 1]);
}

/** A page on which any script error, or anything that the content policy blocks, fails the test. */
async function newPage(test: TestContext, settings: BrowserContextOptions): Promise<Page> {
  const page = await (await browserFor(test)).newPage(settings);
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (line) => /Content Security/.test(line.text()) && errors.push(line.text()));
  test.onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  return page;
}

async function expectSound(page: Page, heading: string) {
  await page.getByRole('heading', { level: 1, name: heading }).waitFor();
  await page.waitForLoadState();
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
}

async function answer(page: Page) {
  for (const group of await page.locator('fieldset').all())
    await group.locator('input').last().check();
  for (const field of await page.getByLabel('Share solved').all()) await field.fill('62.5');
}

it.for([
  ['phone', 'dark'],
  ['desktop', 'light'],
] as const)('a rater completes a HIT on a %s, in %s', async ([device, colorScheme], test) => {
  const page = await newPage(test, { viewport: viewports[device], colorScheme });
  await page.goto((await publish(device, { completionCode: 'C7K2' })).link);
  await expectSound(page, MARKUP);
  await page.getByRole('button', { name: 'I agree' }).click();

  await expectSound(page, 'Conversation 1 of 2');
  expect(await page.locator('.user p').first().innerText()).toBe(MARKUP);
  expect(await page.getByText('folded').isVisible()).toBe(false);
  await page.getByText('1 tool step').click();
  expect(await page.locator('pre').innerText()).toBe(`folded ${MARKUP}`);
  await answer(page);
  await page.reload();
  await page.getByRole('button', { name: 'Next' }).click();

  await page.getByText('Conversation 2 of 2').waitFor();
  await page.waitForLoadState();
  await page.evaluate(() => document.forms[0]?.submit());
  await page.getByRole('alert').waitFor();
  await page.getByText('1 tool step').click();
  await expectSound(page, 'Conversation 2 of 2');
  await answer(page);
  await page.getByRole('button', { name: 'Finish' }).click();

  await expectSound(page, 'Thank you');
  expect(await page.locator('.code').innerText()).toBe('C7K2');
  await expectRated(device);
});

it('works by keyboard alone and without JavaScript', async (test) => {
  const page = await newPage(test, { javaScriptEnabled: false });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.goto((await publish('keyboard')).link);
  await press('Tab', 'Enter');
  for (const step of [1, 2]) {
    await page.getByRole('heading', { name: `Conversation ${step}` }).waitFor();
    await page.waitForLoadState();
    while ((await page.locator('input:focus').count()) === 0) await press('Tab');
    await press('ArrowDown', 'Tab', 'Space', 'Tab', '7', 'Tab', 'Tab', 'Enter');
  }
  await page.getByText('Thank you').waitFor();
  await expectRated('keyboard');
});

it('a recruit from Prolific sees the same text', async (test) => {
  const page = await newPage(test, {});
  const { standIn, publish } = await campaignOn(workspace, 'prolific', { dialogs });
  const entrance = await startServer(workspace, { port: 0, environment: standIn.environment });
  test.onTestFinished(async () => {
    await Promise.all([entrance.close(), standIn.close()]);
  });
  await publish({ url: entrance.url });
  const [study] = standIn.account.studies.keys();
  await page.goto(standIn.account.join(study!, 'recruit')!.url);
  await page.getByRole('button', { name: 'I agree' }).click();
  expect(await page.locator('.user p').first().innerText()).toBe(MARKUP);
});

it('the MTurk form shows the same text, and what it posts is stored once', async (test) => {
  const page = await newPage(test, { viewport: viewports.desktop, offline: true });
  const { db } = workspace;
  const batch = await batchById(db, (await publish('mturk', { checks: 1 })).batch);
  const stored = await questionnaireByRowId(db, batch.questionnaireId);
  const hitId = (await progressOfHits(db, batch.id))[0]!.id;
  const formOf = await hitForms(workspace, batch.corpusId, stored);
  const body = mturkForm(await formOf(await itemsOfHit(db, hitId)));
  expect(body).not.toContain(']]>');

  await page.route('**/*', (route) => route.fulfill({ body, contentType: 'text/html' }));
  await page.goto(`${server.url}/?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE`);
  expect(await page.locator('button').isDisabled()).toBe(true);
  await page.goto(`${server.url}/?assignmentId=A1&turkSubmitTo=https://elsewhere.example`);
  await expectSound(page, MARKUP);
  expect(await page.locator('.user p').first().innerText()).toBe(MARKUP);
  await answer(page);

  // The form is read and not sent: its address is the real service's.
  const { action, fields } = await page.evaluate(() => {
    const [form] = document.forms;
    const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
    return { action: form?.action, fields };
  });
  expect([action, fields.assignmentId]).toEqual([
    'https://www.mturk.com/mturk/externalSubmit',
    'A1',
  ]);
  const rater = { platform: 'mturk', externalId: 'W1' } as const;
  const work = { hitId, key: 'A1', rater, fields, workSeconds: 90, submittedAt: new Date() };
  const record = () => recordPostedWork(db, { ...work, questionnaire: stored });
  expect([await record(), await record()]).toEqual([true, false]);
  await expectRated('mturk');
});
