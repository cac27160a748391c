import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Question } from '@dialometer/core/questionnaire';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { writeReport } from '@dialometer/web/report/write-report';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  accessibilityViolations,
  browserFor,
  closeBrowser,
  scrollsSideways,
  viewports,
} from './support/browser.ts';
import { cliJson } from './support/cli.ts';
import { MARKUP, PHONE, reportedCorpus } from './support/reported-corpus.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;

beforeAll(async () => {
  workspace = await testWorkspace();
  await reportedCorpus(workspace, 'calls');
});

afterAll(async () => {
  await closeBrowser();
  await workspace.close();
});

async function reportOn(corpus: string, by?: string[]) {
  const out = join(workspace.directory, `${corpus}.html`);
  const report = await writeReport(workspace, { corpus, out, by });
  const page = readFileSync(out, 'utf8');
  expect(page).not.toMatch(/NaN|Infinity|\[object|>(undefined|null|false)<\/(?!small)/);
  return {
    ...report,
    page,
    states: Object.fromEntries(report.checks.map(({ topic, title }) => [topic, title])),
  };
}

const plainDialogs = (count: number, turns = [{ speaker: 'user' as const, text: 'Hello' }]) =>
  Array.from({ length: count }, (_, index) => ({
    id: `d${index}`,
    system: index % 2 ? 'b' : 'a',
    turns,
  }));

async function rate(
  corpus: string,
  question: Question,
  values: readonly (number | string)[],
  handPicked = false,
) {
  const questionnaire = { id: corpus, target: question.id, questions: [question] };
  const ratings = values.map((value, index) => ({
    dialogId: `d${index}`,
    question: question.id,
    value,
  }));
  await importRatings(workspace, { corpus, questionnaire, ratings, handPicked });
}

const slider = { id: 'q', prompt: 'How good?', type: 'interval', min: 0, max: 100 } as const;

it('prints each system with its interval, and slices by the field that is asked for', async () => {
  const out = join(workspace.directory, 'new folder', 'report.html');
  const { systems, slices, conclusion } = await cliJson(workspace, [
    'report',
    '--out',
    out,
    '--corpus',
    'calls',
    '--by',
    'caller_id',
  ]);
  const number = expect.any(Number);
  const score = {
    dialogs: 150,
    rated: 45,
    goodShare: { estimate: number, low: number, high: number },
  };
  expect(systems).toMatchObject([
    { system: 'new', ...score },
    { system: `old ${MARKUP}`, ...score },
  ]);
  expect(slices[0].field).toBe('caller_id');
  expect(conclusion.headline).toBe(`new is better than old ${MARKUP}.`);
  expect(readFileSync(out, 'utf8')).toContain('By caller_id');
});

it('keeps raters, end users, phone numbers and recordings out', async () => {
  const { page } = await reportOn('calls');
  expect(page).toContain('ring [phone');
  for (const secret of [PHONE, 'rater-1', 'hasty', 'remark', 'end-user', 'moment.wav']) {
    expect(page).not.toContain(secret);
  }
});

it('shows every part, with markup as text, without the network, on any screen', async (context) => {
  const { out } = await reportOn('calls');
  const page = await (await browserFor(context)).newPage({ viewport: viewports.desktop });
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(out).href);
  expect(requests).toEqual([page.url()]);
  expect(await page.locator('u, script').count()).toBe(0);
  for (const part of ['h1', '.lead .about', '.group', '.transcript', '.methods']) {
    expect((await page.locator(part).allTextContents()).join(), part).toContain(MARKUP);
  }
  expect(await page.locator('.dialog').count()).toBe(10);
  expect(await page.locator('.lead thead').textContent()).toContain('Humans alone');
  expect((await page.locator('.chart').allTextContents()).join()).not.toContain('choice of words');
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.setViewportSize(viewports.phone);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await scrollsSideways(page)).toBe(false);
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.emulateMedia({ media: 'print' });
  expect(
    await page
      .locator('.transcript')
      .last()
      .evaluate((list) => list.checkVisibility()),
  ).toBe(true);
});

it('names no command to its readers, and says what cannot be told', async () => {
  await importDialogs(workspace, { corpus: 'stages', dialogs: plainDialogs(40) });
  const unrated = await reportOn('stages');
  expect(unrated.conclusion.headline).toBe('There is no score yet.');
  expect(unrated.systems[0]).toMatchObject({
    dialogs: 20,
    rated: 0,
    goodShare: { estimate: null },
  });
  expect(unrated.page).not.toMatch(/<code>|dialometer \w/);

  await rate('stages', { ...slider, goodFrom: 50 }, [10, 90, 100, 0]);
  const { conclusion, states } = await reportOn('stages');
  expect(conclusion.headline).toBe('These ratings cannot tell a and b apart.');
  expect(states).toEqual({
    sample: 'Assumed a random sample',
    raters: 'Agreement is unknown',
    model: 'No model',
    freshness: 'Up to date',
  });
});

it.each<[string, Question, (number | string)[], string]>([
  ['mean', slider, [80, 20, 70, 30], 'These ratings cannot tell a and b apart.'],
  ['picked', { ...slider, goodFrom: 50 }, [10, 90], 'There is no score yet.'],
  [
    'words',
    {
      id: 'q',
      prompt: 'Topic?',
      type: 'nominal',
      options: ['x', 'y'].map((value) => ({ value, label: value })),
    },
    ['x', 'y', 'x'],
    'This question gives no score.',
  ],
])(
  'copes with a question or a sample that gives no share: %s',
  async (corpus, question, values, headline) => {
    await importDialogs(workspace, { corpus, dialogs: plainDialogs(4) });
    await rate(corpus, question, values, corpus === 'picked');
    await validateLabels(workspace, { corpus });
    expect((await reportOn(corpus)).conclusion.headline).toBe(headline);
  },
);

it('validates again once the rules have been edited', async () => {
  const out = join(workspace.directory, 'edited.html');
  const freshness = async (settings) =>
    (await writeReport({ ...workspace, settings }, { corpus: 'calls', out })).checks.at(-1);
  expect((await freshness({})).detail).not.toContain('none excluded');
  expect(await freshness({ rules: { workTime: false, readingSpeed: false } })).toMatchObject({
    state: 'sound',
    detail: expect.stringContaining('none excluded'),
  });
});

it('stays small when the worst dialogs are huge', async () => {
  const turns = Array.from({ length: 200 }, () => ({
    speaker: 'user' as const,
    text: 'word '.repeat(400),
  }));
  await importDialogs(workspace, { corpus: 'huge', dialogs: plainDialogs(2, turns) });
  await rate('huge', { ...slider, goodFrom: 50 }, [0, 0]);
  await validateLabels(workspace, { corpus: 'huge' });
  const { page } = await reportOn('huge');
  expect(page).toContain('170 turns left out');
  expect(page.length).toBeLessThan(120_000);
});
