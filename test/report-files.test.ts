// A report's weak spots, tables and figures, for eleven systems with awkward names.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { seededRandom } from '@dialometer/core/random';
import { exportRatings } from '@dialometer/pipeline/export/export-ratings';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { type ReportOptions, writeReport } from '@dialometer/web/report/write-report';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { plantedLogs } from '../scripts/support/planted-causes.ts';
import { browserFor, closeBrowser, viewports } from './support/browser.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

const AWKWARD = '[50%] a_b & <c>|d';
const SYSTEMS = Array.from(
  { length: 9 },
  (_, at) => `organisation/a-long-model-name-8b-instruct-v${at}`,
);

let workspace: TestWorkspace;

beforeAll(async () => {
  workspace = await testWorkspace();
  const logs = plantedLogs(seededRandom(3), 700, { kind: 'topic', value: 'refund', goodShare: 0 });
  const systemAt = (at: number) => (at % 2 ? AWKWARD : [...SYSTEMS, 'v1'][(at / 2) % 10]);
  const dialogs = logs.map(({ dialog }, at) => ({ ...dialog, system: systemAt(at) }));
  await importDialogs(workspace, { dialogs });
  const lines = logs.flatMap(({ dialog, good }) =>
    ['ann', 'bob'].map((rater) => {
      const wrong = good || dialog.meta.region < 'n' ? '' : 'A tool failed;loop';
      return `${dialog.id},${rater},${good ? 3 : 1},${wrong}`;
    }),
  );
  const file = workspace.write(
    'ratings.csv',
    ['dialog_id,rater_id,solved,wrong', ...lines].join('\n'),
  );
  await importRatings(workspace, { questionnaire: builtInQuestionnaire('agent'), files: [file] });
});

afterAll(async () => {
  await closeBrowser();
  await workspace.close();
});

async function written(name: string, options: Partial<ReportOptions> = {}) {
  const out = join(workspace.directory, name);
  return {
    ...(await writeReport(workspace, { out, ...options })),
    text: readFileSync(out, 'utf8'),
  };
}

it('names the planted topic and what raters ticked, and exports the ticks', async () => {
  const { weakSpots } = await written('report.html');
  const own = weakSpots.filter(({ system }) => system === AWKWARD);
  expect(own.map(({ name }) => name)).toEqual([
    'Raters say “It went in circles”',
    expect.stringMatching(/^Users ask about “refund”/),
  ]);
  expect(own[0].also).toContain('Raters say “A tool failed”');
  expect(Object.keys(own[1])).not.toContain('trait');
  const out = join(workspace.directory, 'exported.csv');
  await exportRatings(workspace, { out });
  expect(readFileSync(out, 'utf8')).toContain('"loop; tool"');
});

it('writes the tables in the format that the name asks for, with names as text', async () => {
  const { text, systems } = await written('ranking.csv');
  const rows = Papa.parse(text.trim(), { header: true, dynamicTyping: true }).data;
  const { goodShare } = systems.find(({ system }) => system === AWKWARD);
  expect(rows).toHaveLength(11);
  expect(rows).toContainEqual(
    expect.objectContaining({ system: AWKWARD, good_share_low: goodShare.low }),
  );
  expect((await written('agreement.csv', { table: 'agreement' })).text).toMatch(
    /^question,scale,alpha,.*\nsolved,ordinal,1,/,
  );
  expect((await written('paper.md')).text).toMatch(
    /\| \\\[50%\\\] a\\_b \\& \\<c\\>\\\|d \|.*\| solved \| ordinal/s,
  );
  const latex = (await written('paper.TEX')).text;
  expect(latex).toContain('{[}50\\%] a\\_b \\& \\textless{}c\\textgreater{}\\textbar{}d & ');
  expect(latex.match(/\\begin\{tabular\}/g)).toHaveLength(2);
  expect(latex).not.toContain('<');
  await expect(written('paper.pdf')).rejects.toThrow('cannot be a .pdf');
});

it('writes each figure as an SVG file that stands alone', async (context) => {
  const { figures, text } = await written('main.svg', {
    figures: join(workspace.directory, 'figures'),
  });
  expect(figures.map((path) => basename(path))).toEqual(
    expect.arrayContaining(['share-of-good-dialogs.svg', 'weak-spots.svg', 'by-region.svg']),
  );
  expect(text).toBe(readFileSync(figures[0], 'utf8'));
  const page = await (await browserFor(context)).newPage();
  for (const path of figures) {
    expect(readFileSync(path, 'utf8'), path).not.toMatch(/var\(|"undefined"/);
    await page.goto(pathToFileURL(path).href);
    expect(await page.locator('parsererror').count(), path).toBe(0);
  }
  await page.goto(pathToFileURL(figures[0]).href);
  expect(await page.locator('text').allTextContents()).toContain(AWKWARD);
});

it('explains many systems, adds up as written, and loses nothing on paper or a phone', async (context) => {
  const { out } = await written('report.html');
  const page = await (await browserFor(context)).newPage({
    viewport: viewports.desktop,
    colorScheme: 'dark',
  });
  await page.goto(pathToFileURL(out).href);
  expect(await page.locator('main').innerText()).toContain('luck gets 55 tries');
  const figuresIn = async (table) =>
    (await table.locator('td.figure b').allInnerTexts()).map((text) => Number.parseInt(text, 10));
  const [best, ...others] = await figuresIn(page.locator('.chart').first());
  expect(await figuresIn(page.locator('.chart').nth(1))).toEqual(
    others.map((share) => best - share),
  );
  const names = await page
    .locator('.lead tbody th bdi')
    .evaluateAll((all) => all.map((name) => name.getBoundingClientRect().toJSON()));
  for (const [at, { top }] of names.slice(1).entries())
    expect(top - names[at].bottom).toBeGreaterThan(6);

  await page.setViewportSize(viewports.phone);
  for (const part of ['thead .figure', 'tbody .more:last-child']) {
    expect(await page.locator(`.lead ${part}`).first().isVisible(), part).toBe(true);
  }
  await page.emulateMedia({ media: 'print' });
  const pairs = page.locator('details', { hasText: 'All 55 pairs' }).locator('table');
  expect(await pairs.evaluate((table) => table.checkVisibility())).toBe(true);
  expect(await page.locator('h1').evaluate((title) => getComputedStyle(title).color)).toBe(
    'rgb(24, 32, 51)',
  );
});
