import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@dialometer/core/random';
import { exportRatings } from '@dialometer/pipeline/export/export-ratings';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { workspaceStatus } from '@dialometer/pipeline/status/status';
import { settleLabel } from '@dialometer/pipeline/validation/decisions';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { run } from '@dialometer/web/report/run';
import { startServer } from '@dialometer/web/server/start-server';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { pairTrial, turnTrial } from '../scripts/support/item-trials.ts';
import { Rater } from './support/rater.ts';
import { everyItem, replayedTasks } from './support/replayed-tasks.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const TURNS = 'dialog_id,turn,rater_id,question,value';
const PAIRS = 'dialog_a,dialog_b,rater_id,winner';
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  async function corpusOf(
    corpus: string,
    tasks: number,
    target = 'better',
    systems = ['v1', 'v2'],
  ) {
    await importDialogs(workspace, { corpus, dialogs: replayedTasks(tasks, systems) });
    const questionnaire = { ...everyItem, target };
    const load = (...lines: string[]) =>
      importRatings(workspace, {
        corpus,
        questionnaire,
        files: [workspace.write(`${corpus}.csv`, lines.join('\n'))],
      });
    return { corpus, load, questionnaire };
  }

  it('does not take the turns of a dialog for its raters', async () => {
    const { corpus, load } = await corpusOf('turns', 10, 'relevant');
    const rows = upTo(10).flatMap((task) =>
      [2, 4].map((turn) => `v1-${task},${turn},,relevant,${task % 2}`),
    );
    expect(await load(TURNS, ...rows)).toMatchObject({ added: 20 });
    expect(await load(TURNS, ...rows)).toMatchObject({ added: 0, alreadyHad: 20 });
    const { ratings, questions } = await validateLabels(workspace, { corpus });
    expect(ratings.used).toBe(20);
    expect(questions.at(-1)).toMatchObject({
      about: 'turn',
      alpha: null,
      labels: { total: 20, good: 10 },
    });
    await expect(settleLabel(workspace, { corpus, dialog: 'v1-1', answer: 1 })).rejects.toThrow(
      'not a question',
    );
    expect((await run(workspace, { corpus, out: join(workspace.directory, 'r.html') })).about).toBe(
      'turn',
    );
  });

  it('counts each reply once, however many people rated it, and agrees by the turn', async () => {
    const { corpus, load } = await corpusOf('weights', 2, 'relevant', ['v1']);
    await load(
      TURNS,
      'v1-1,2,,relevant,1',
      'v1-1,2,,relevant,1',
      'v1-1,2,,relevant,1',
      'v1-1,4,,relevant,0',
      'v1-2,2,ann,relevant,0',
      'v1-2,2,bo,relevant,1',
      'v1-1,,ann,slip,4',
      'v1-2,,ann,slip,none',
    );
    const { overall, questions } = await scoreSystems(workspace, { corpus });
    expect(overall.goodShare.estimate).toBeCloseTo((1 + 0 + 0.5) / 3);
    expect(questions.find(({ id }) => id === 'slip').overall.goodShare.estimate).toBeCloseTo(0.5);
    const { agreement } = (await validateLabels(workspace, { corpus })).questions.at(-1);
    expect(agreement).toMatchObject({
      pairableDialogs: 2,
      disputed: [{ dialog: 'v1-2', turn: 2, answers: [0, 1] }],
    });
  });

  it('refuses rows whose item does not fit their question', async () => {
    const { load } = await corpusOf('faults', 1);
    const faults = [
      [TURNS, 'v1-1,1,ann,relevant,1', 'its speaker is "user"'],
      [TURNS, 'v1-1,0,ann,relevant,1', 'there is no turn 0'],
      [TURNS, 'v1-1,6,ann,relevant,1', 'has 4 turns'],
      [TURNS, 'v1-1,,ann,relevant,1', 'the row names none'],
      [TURNS, 'v1-1,2,ann,slip,2', 'is not about turns'],
      [TURNS, 'v1-1,,ann,slip,3', 'is no reply'],
      [TURNS, 'v1-1,,ann,better,a', 'compares two dialogs'],
      [TURNS, 'v1-1,2,ann,relevant,1\nv1-1,2,ann,relevant,0', 'of turn 2 in dialog'],
      [PAIRS, 'v1-1,v1-1,ann,a', 'with itself'],
      [PAIRS, 'v1-1,v9-1,ann,a', 'no dialog "v9-1"'],
      [PAIRS, 'v1-1,v2-1,ann,1', 'off the scale'],
    ];
    for (const [header, row, cause] of faults)
      await expect(load(header, row)).rejects.toThrow(cause);
  });

  it('exports turns and pairs in a form that imports as the same ratings', async () => {
    const { corpus, load } = await corpusOf('out', 2, 'better', ['v1', 'v2', 'v3']);
    await load(TURNS, 'v1-1,2,ann,relevant,1', 'v1-1,4,ann,relevant,1', 'v1-2,2,,relevant,1');
    await load(
      'Dialog A;Dialog B;Rater;Winner',
      'v1-1;v2-1;ann;A',
      'v1-1;v3-1;ann;v1-1',
      'v2-2;v1-2;;Tie',
    );
    const out = join(workspace.directory, 'exported.csv');
    await exportRatings(workspace, { corpus, out });
    expect(await importRatings(workspace, { corpus, files: [out] })).toMatchObject({
      added: 0,
      alreadyHad: 6,
    });
    const copy = await corpusOf('in', 2, 'better', ['v1', 'v2', 'v3']);
    expect(await copy.load(readFileSync(out, 'utf8'))).toMatchObject({ added: 6 });
    const [before, after] = [
      await scoreSystems(workspace, { corpus }),
      await scoreSystems(workspace, { corpus: 'in' }),
    ];
    expect(after.preferences.systems[0]).toMatchObject({
      system: 'v1',
      wins: 2,
      ties: 1,
      losses: 0,
    });
    expect(after.preferences).toEqual(before.preferences);
  });

  it('ranks by preferences, checks a release, and takes out a bias towards one side', async () => {
    const { corpus, load } = await corpusOf('pairs', 100);
    // v2 wins 90% of the 80 pairs in which it comes first, and 50% of the other 20.
    await load(
      PAIRS,
      ...upTo(100).map((task) =>
        task <= 80
          ? `v2-${task},v1-${task},,${task % 10 ? 'a' : 'b'}`
          : `v1-${task},v2-${task},,${task % 2 ? 'a' : 'b'}`,
      ),
    );
    const out = join(workspace.directory, 'pairs.html');
    const report = await run(workspace, { corpus, out, candidate: 'v2', baseline: 'v1' });
    expect(report.ranking.map(({ system }) => system)).toEqual(['v2', 'v1']);
    expect(report.preferences.systems[0].winRate.estimate).toBeCloseTo(0.7, 2);
    expect(report.preferences.firstSideWins.estimate).toBeCloseTo(0.7, 2);
    expect(report.release.outcome).toBe('pass');
    expect(report.conclusion.headline).toBe('v2 is better than v1.');
    expect(readFileSync(out, 'utf8')).toMatch(/Win rate.*Strength.*Raters favour side A/s);
    const reversed = await scoreSystems(workspace, { corpus, candidate: 'v1', baseline: 'v2' });
    expect(reversed.release.outcome).toBe('fail');
    await expect(scoreSystems(workspace, { corpus, every: 'day' })).rejects.toThrow('no trend');
    const { corpora } = await workspaceStatus(workspace);
    expect(corpora.find((each) => each.corpus === corpus).next.step).toBe('writeReport');
  });

  it('takes both orders of a pair as one item, and one rater as one voice on it', async () => {
    const { corpus, load } = await corpusOf('orders', 3);
    await load(
      PAIRS,
      'v1-1,v2-1,ann,a',
      'v2-1,v1-1,bo,b',
      'v1-2,v2-2,ann,b',
      'v2-2,v1-2,bo,a',
      'v1-3,v2-3,ann,a',
      'v2-3,v1-3,ann,a',
    );
    const [{ alpha, agreement }] = (await validateLabels(workspace, { corpus })).questions;
    expect([alpha, agreement.pairableDialogs]).toEqual([1, 2]);
  });

  it('shows each rated turn and the other dialog on the dashboard', async () => {
    const { corpus, load } = await corpusOf('shown', 1);
    await load(TURNS, 'v1-1,2,ann,relevant,0', 'v1-1,4,ann,relevant,1');
    await load(PAIRS, 'v1-1,v2-1,ann,b');
    const server = await startServer(workspace, { port: 0 });
    onTestFinished(() => server.close());
    const owner = new Rater();
    await owner.open(server.dashboard);
    const { html } = await owner.open(`${server.url}/dashboard/dialog?corpus=${corpus}&id=v1-1`);
    expect(html.replace(/<[^>]+>/g, '')).toMatch(/turn 2No.*turn 4Yes.*lost to v2-1/s);
  });

  it('keeps a preference whose second dialog grows, and erases it with that dialog', async () => {
    const { corpus, load } = await corpusOf('changes', 2);
    await load(PAIRS, 'v1-1,v2-1,ann,a', 'v1-2,v2-2,ann,a');
    const grown = replayedTasks(1)
      .slice(1)
      .map((dialog) => ({
        ...dialog,
        turns: [...dialog.turns, { speaker: 'user', text: 'Bye.' }],
      }));
    await importDialogs(workspace, { corpus, dialogs: grown });
    expect((await scoreSystems(workspace, { corpus })).preferences.comparisons).toBe(1);
    const out = join(workspace.directory, 'grown.csv');
    await exportRatings(workspace, { corpus, out });
    expect(readFileSync(out, 'utf8')).toMatch(/outgrown.*v2-1/);
    await removeDialogs(workspace, { corpus, user: 'user of v2-2', confirm: async () => true });
    expect((await scoreSystems(workspace, { corpus })).preferences.comparisons).toBe(0);
  });
});

it.each([
  ['turns', turnTrial({ dialogs: 30, dialogSpread: 2 })],
  ['pairs', pairTrial({ tasks: 20, qualities: [0.6, 0.3, 0], dialogSpread: 1.5, ratersEach: 3 })],
])('intervals cover the truth for simulated %s', (_, trial) => {
  const figures = upTo(150).flatMap((seed) => trial(seededRandom(seed)));
  const covered = figures.filter(([{ low, high }, truth]) => low <= truth && truth <= high);
  expect(covered.length / figures.length).toBeGreaterThan(0.92);
  expect(covered.length).toBeLessThan(figures.length);
});
