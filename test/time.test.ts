import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@dialometer/core/random';
import { exportDialogs } from '@dialometer/pipeline/export/export-dialogs';
import { exportLabels } from '@dialometer/pipeline/export/export-labels';
import { exportRatings } from '@dialometer/pipeline/export/export-ratings';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { planBatch } from '@dialometer/pipeline/publishing/plan';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { run } from '@dialometer/web/report/run';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from './support/cli.ts';
import { fivePoints as questionnaire } from './support/scored-corpus.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const dateOf = (day) => new Date(Date.UTC(2026, 2, 1 + day)).toISOString().slice(0, 10);

describe.each(databaseKinds)('time on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  /** Simulated days of 20 dialogs from 1 March 2026, with so many good ones. Half are rated. */
  async function addDays(
    corpus,
    first,
    goodCounts,
    { raterId = 'ann', system = 'bot', rated = true } = {},
  ) {
    const random = seededRandom(first);
    const days = goodCounts.map((good, offset) =>
      random.shuffle(times(20, (n) => ({ day: first + offset, n, good: n < good }))),
    );
    const idOf = ({ day, n }) => `${day}-${n}`;
    const dialogs = days.flat().map((dialog) => ({
      id: idOf(dialog),
      system,
      startedAt: `${dateOf(dialog.day)}T23:30:00Z`,
      turns: [
        { speaker: 'system', text: dialog.good ? 'At noon.' : 'Sorry, I did not understand.' },
      ],
    }));
    await importDialogs(workspace, { corpus, dialogs });
    if (!rated) return;
    const ratings = days
      .flat()
      .filter(({ n }) => n % 2 === 0)
      .map((dialog) => ({
        dialogId: idOf(dialog),
        raterId,
        question: 'quality',
        value: dialog.good ? 5 : 1,
      }));
    await importRatings(workspace, { corpus, questionnaire, ratings });
  }

  test('a period narrows scores, checks and exports, in the time zone of the settings', async () => {
    const corpus = 'period';
    await addDays(corpus, 0, [...times(21, () => 18), ...times(9, () => 8)]);
    const score = (options, on = workspace) =>
      scoreSystems(on, { corpus, atLeast: 0.6, ...options });
    expect((await score({})).release.outcome).toBe('pass');
    expect(await score({ since: dateOf(21) })).toMatchObject({
      overall: { dialogs: 180, goodShare: { estimate: expect.closeTo(0.4) } },
      release: { outcome: 'fail' },
    });
    const days = { since: dateOf(20), until: dateOf(21) };
    expect((await score(days)).overall.goodShare.estimate).toBeCloseTo(0.65);
    const inBerlin = { ...workspace, settings: { timeZone: 'Europe/Berlin' } };
    expect((await score(days, inBerlin)).overall.goodShare.estimate).toBeCloseTo(0.9);
    expect((await score({ since: '9999w' })).overall.dialogs).toBe(600);

    const out = join(workspace.directory, 'out.csv');
    expect(await exportDialogs(workspace, { corpus, out, ...days })).toMatchObject({ dialogs: 40 });
    expect(await exportRatings(workspace, { corpus, out, ...days })).toMatchObject({ ratings: 20 });
    expect(await exportLabels(workspace, { corpus, out, ...days })).toMatchObject({
      human: 20,
      unlabelled: 20,
    });

    await expect(score({ since: '1h' })).rejects.toThrow('No dialog started in that period');
    await expect(score({ since: '03/04/2026' })).rejects.toThrow('is not a time');
    await expect(score(days, { ...workspace, settings: { timeZone: 'Berlin' } })).rejects.toThrow(
      'no time zone',
    );
  });

  test('a new day leaves the sampled period its interval, and is drawn from first', async () => {
    const corpus = 'new day';
    await addDays(
      corpus,
      0,
      times(5, () => 16),
    );
    const before = await scoreSystems(workspace, { corpus });
    await addDays(corpus, 5, [4], { rated: false });
    const { systems, notes } = await scoreSystems(workspace, { corpus });
    expect(systems[0]).toMatchObject({ unreached: 20, goodShare: before.systems[0].goodShare });
    expect(notes.join()).toContain('is for 2026-03-01 to 2026-03-05, and leaves out 20 dialogs');

    const daysOf = async (options) => {
      const { selection } = await planBatch(workspace, { corpus, sample: 8, ...options });
      const { rows } = await sql`
        select distinct split_part(external_id, '-', 1) as day from dialogs
        where id = any(${selection.dialogIds})`.execute(workspace.db);
      return rows.map(({ day }) => day);
    };
    expect(await daysOf({})).toEqual(['5']);
    expect(await daysOf({ since: dateOf(2), until: dateOf(2) })).toEqual(['2']);
  });

  test('a drop raises one alert, with its day and size, and shows in the trend', async () => {
    const corpus = 'drop';
    const [out, summary] = ['report.html', 'summary.md'].map((name) =>
      join(workspace.directory, name),
    );
    const system = '@bot|<b>';
    const daily = () => run(workspace, { corpus, out, summary });
    await addDays(
      corpus,
      0,
      times(14, () => 18),
      { system },
    );
    expect(await daily()).toMatchObject({ every: 'day', alerts: [], newAlerts: [] });
    await addDays(corpus, 14, [8, 8, 8], { system });
    const { trend, newAlerts } = await daily();
    expect(trend.map(({ from }) => from)).toEqual(times(17, dateOf));
    expect(newAlerts).toMatchObject([
      { system, since: dateOf(14), change: { estimate: expect.closeTo(-0.5, 1) } },
    ]);
    expect(readFileSync(out, 'utf8')).toContain('Has it changed?');
    expect(readFileSync(summary, 'utf8')).toContain(
      '- Alert: "@\u200bbot\\|\\<b\\>" has dropped since 2026-03-15',
    );

    await addDays(corpus, 17, [8], { system });
    expect(await daily()).toMatchObject({ alerts: [{ since: dateOf(14) }], newAlerts: [] });
    await scoreSystems(workspace, { corpus, every: 'week' });
    const { rows } = await sql`
      select every, count(*), min(starts_on)::text as first from reports.trend
      where corpus = 'drop' group by 1 order by 1`.execute(workspace.db);
    expect(rows).toEqual([
      { every: 'day', count: 18, first: '2026-03-01' },
      { every: 'week', count: 4, first: '2026-02-23' },
    ]);
  });

  test.runIf(kind === 'embedded')('run exits with 2 on a new alert', async () => {
    await addDays('exit', 0, [...times(14, () => 18), 6, 6, 6]);
    const args = ['run', '--corpus', 'exit', '--out', join(workspace.directory, 'report.html')];
    expect(await runCli(workspace, args)).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining('Alert:'),
    });
    expect(await runCli(workspace, args)).toMatchObject({ exitCode: 0 });
  });

  test('neither a new, harsher rater nor the model alone raises an alert', async () => {
    const out = join(workspace.directory, 'report.html');
    await addDays(
      'rater',
      0,
      times(14, () => 18),
    );
    await addDays('rater', 14, [8, 8, 8], { raterId: 'bob' });
    expect((await scoreSystems(workspace, { corpus: 'rater', every: 'day' })).alerts).toEqual([]);

    await addDays(
      'model',
      0,
      times(14, () => 18),
    );
    await addDays('model', 14, [0, 0], { rated: false });
    const { alerts, notes, trend } = await run(workspace, { corpus: 'model', out });
    expect(alerts).toEqual([]);
    expect(notes.join()).toContain('since 2026-03-15. That is no proof of a drop');
    expect(trend.at(-1)).toMatchObject({ basis: 'model', goodShare: { low: null } });
  });
});
