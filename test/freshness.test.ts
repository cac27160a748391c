import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@dialometer/core/random';
import {
  autolabel,
  exportLabels,
  importDialogs,
  importRatings,
  importScores,
  openWorkspace,
  overrideVerdicts,
  query,
  scoreSystems,
  settleLabel,
  validateLabels,
  workspaceStatus,
} from '@dialometer/pipeline/index';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { run } from '@dialometer/web/report/run';
import { writeReport } from '@dialometer/web/report/write-report';
import { createApp } from '@dialometer/web/server/app';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cliJson, runCli } from './support/cli.ts';
import { databaseKinds, testWorkspace } from './support/workspace.ts';

const calls = [...simulatedDialogs({ count: 200, seed: 7, errorRates: { v1: 0.4, v2: 0.1 } })];
const dialogsOf = (from, to) => calls.slice(from, to).map(({ dialog }) => dialog);
const options = [1, 2, 3, 4, 5].map((value) => ({ value, label: `${value}` }));

function questionnaireWith({ goodFrom = 4, target = 'help', tone = 'How was the tone?' } = {}) {
  const questions = [
    { id: 'help', prompt: 'Did it help?', type: 'ordinal', options, goodFrom },
    { id: 'tone', prompt: tone, type: 'ordinal', options, goodFrom: 3 },
  ];
  return { id: 'calls', target, questions };
}

function ratingsOf(from, to, raterId, workSeconds = 60) {
  const random = seededRandom(from + workSeconds);
  return calls.slice(from, to).flatMap(({ dialog, trueRating }) =>
    ['help', 'tone'].map((question) => {
      const value = Math.max(1, Math.min(5, Math.round(trueRating + random.normal())));
      return { dialogId: dialog.id, raterId, question, value, workSeconds };
    }),
  );
}

async function opened(kind?) {
  const workspace = await testWorkspace(kind);
  onTestFinished(workspace.close);
  return workspace;
}

async function rated(kind?) {
  const workspace = await opened(kind);
  await importDialogs(workspace, { dialogs: dialogsOf(0, 100) });
  const ratings = [...ratingsOf(0, 30, 'ann'), ...ratingsOf(0, 30, 'bo', 20)];
  await importRatings(workspace, { questionnaire: questionnaireWith(), ratings });
  return workspace;
}

const outOf = (workspace) => join(workspace.directory, 'report.html');
const rowsOf = async (workspace, statement) => (await query(workspace, statement)).rows;
const workDone = (workspace) =>
  rowsOf(workspace, 'select id from runs union all select id from scorings');

const SECRET = 'a secret of twenty characters';
/** Once it has stopped updating itself. */
async function dashboardPage(workspace, page = '') {
  const app = createApp(workspace, { secret: SECRET });
  const html = await (
    await app.request(
      `/dashboard/${page}${page.includes('?') ? '&' : '?'}key=${encodeURIComponent(SECRET)}`,
    )
  ).text();
  if (html.includes('reload in a moment')) return dashboardPage(workspace, page);
  return html.slice(html.indexOf('<main>'));
}

/** Each change is a function of a workspace, so that it can be made again in a fresh one. */
function randomChange(random, at) {
  const from = 30 + 10 * at;
  const { id } = random.pick(dialogsOf(0, 30));
  const answer = random.pick([1, 5]);
  const decision = random.pick(['use', 'exclude']);
  const rules = { workTime: random.pick([false, { minSeconds: 30 }, { minSeconds: 5 }]) };
  const questionnaire = questionnaireWith(
    random.pick([{ goodFrom: 3 }, { goodFrom: 5 }, { target: 'tone' }, { tone: 'Polite?' }]),
  );
  const scores = calls.slice(0, 100).map(({ dialog }) => `${dialog.id},${random.pick([1, 2, 3])}`);
  return {
    dialogs: (w) => importDialogs(w, { dialogs: dialogsOf(100 + 10 * at, 110 + 10 * at) }),
    ratings: (w) => importRatings(w, { ratings: ratingsOf(from, from + 10, 'ann') }),
    scores: (w) =>
      importScores(w, {
        files: [w.write('scores.csv', ['dialog_id,judge', ...scores].join('\n'))],
        replace: true,
      }),
    settle: (w) => settleLabel(w, { dialog: id, answer }),
    override: (w) => overrideVerdicts(w, { rater: 'bo', decision }),
    rules: async (w) => Object.assign(w, { settings: { rules } }),
    questionnaire: (w) => validateLabels(w, { questionnaire }),
  };
}

const readers = {
  scores: (workspace) => scoreSystems(workspace),
  async report(workspace) {
    await writeReport(workspace, { out: outOf(workspace) });
    return readFileSync(outOf(workspace), 'utf8');
  },
  async labels(workspace) {
    const { out } = await exportLabels(workspace, { out: join(workspace.directory, 'labels.csv') });
    return readFileSync(out, 'utf8');
  },
  dashboard: (workspace) => dashboardPage(workspace),
};

test.each((process.env.TEST_SEEDS ?? '1').split(',').map(Number))(
  'after each of a random sequence of changes, all results equal a fresh workspace’s (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const workspace = await rated();
    await run(workspace, { out: outOf(workspace) });
    const kinds = Object.keys(randomChange(random, 0));
    const history = [];
    for (const [at, kind] of random.sample(kinds, kinds.length).entries()) {
      history.push(randomChange(random, at)[kind]);
      await history.at(-1)(workspace);

      const fresh = await rated();
      for (const change of history) await change(fresh);
      await validateLabels(fresh);
      await run(fresh, { out: outOf(fresh) });
      // Whichever comes first has to do the updating.
      for (const name of random.sample(Object.keys(readers), 4)) {
        expect(await readers[name](workspace), `${name} after ${kind}`).toEqual(
          await readers[name](fresh),
        );
      }
      await fresh.db.destroy();
    }
  },
);

describe.each(databaseKinds)('on the %s database', (kind) => {
  test('one labelling serves every question, and one that cannot be learnt spares the rest', async () => {
    const workspace = await rated(kind);
    const { questions, labels, question } = await autolabel(workspace);
    expect({ question, labels }).toEqual({ question: 'help', labels: questions[0].labels });
    const modelLabels = () =>
      rowsOf(
        workspace,
        `select question, count(*)::int from reports.labels where source = 'model' group by 1 order by 1`,
      );
    expect(await modelLabels()).toEqual([
      ['help', 70],
      ['tone', 70],
    ]);

    const questionnaire = questionnaireWith({ tone: 'Polite?' });
    const ratings = [{ dialogId: calls[0].dialog.id, raterId: 'cy', question: 'tone', value: 5 }];
    await importRatings(workspace, { questionnaire, ratings });
    await autolabel(workspace);
    expect(workspace.warnings.at(-1)).toContain('"tone" gets no model');
    expect(await modelLabels()).toEqual([['help', 70]]);
  });

  test('status and the views see new scores, dialogs and rules, and only stale work is done', async () => {
    const workspace = await rated(kind);
    await validateLabels(workspace, { aggregator: 'majority' });
    await autolabel(workspace, { method: 'svm', seed: 5 });
    const stale = async () => {
      const { validation, model } = (await workspaceStatus(workspace)).corpora[0];
      const [inViews] = await rowsOf(
        workspace,
        `select (select bool_or(stale) from reports.ratings), (select bool_or(stale) from reports.labels)`,
      );
      expect(inViews).toEqual([validation.stale, model.stale]);
      return inViews;
    };
    expect(await stale()).toEqual([false, false]);
    const changes = randomChange(seededRandom(1), 0);
    for (const change of [changes.scores, changes.dialogs]) {
      await change(workspace);
      expect(await stale()).toEqual([false, true]);
      await readers.report(workspace);
      expect(await stale()).toEqual([false, false]);
    }
    const runs = await workDone(workspace);
    await run(workspace, { out: outOf(workspace) });
    expect(await workDone(workspace)).toEqual(runs);

    workspace.write('settings.json', '{ "rules": { "workTime": false } }');
    const edited = await openWorkspace(workspace);
    onTestFinished(edited.close);
    expect(await rowsOf(edited, 'select distinct stale from reports.ratings')).toEqual([[true]]);
    await writeReport(edited, { out: outOf(edited) });
    expect(
      await rowsOf(edited, `select settings ->> 'aggregator' from runs where kind = 'validation'`),
    ).toEqual([['majority'], ['majority']]);
    expect(await rowsOf(edited, 'select distinct method, seed from reports.model_runs')).toEqual([
      ['svm', 5],
    ]);
  });
});

test('run writes its report on the question that it is asked to score', async () => {
  const workspace = await rated();
  const { question, out } = await run(workspace, { question: 'tone', out: outOf(workspace) });
  expect(question).toBe('tone');
  expect(readFileSync(out, 'utf8')).toMatch(/class="about">“<bdi>How was the tone\?/);
});

test('an aborted labelling shows nothing, and the next reader finishes it', async () => {
  const workspace = await rated();
  const controller = new AbortController();
  const progress = (activity, done) => activity === 'Training' && done === 1 && controller.abort();
  const impatient = { ...workspace, reporter: { ...workspace.reporter, progress } };
  await expect(autolabel(impatient, { signal: controller.signal })).rejects.toThrow('aborted');
  expect(await rowsOf(workspace, 'select from current_models')).toEqual([]);
  expect(await exportLabels(workspace, { out: join(workspace.directory, 'l.csv') })).toMatchObject({
    model: 70,
  });
});

const EXTENSION = `
export const rules = [{
  name: 'notBo',
  check: ({ responses }) => [{
    responses: responses.filter(({ workSeconds }) => workSeconds === 20),
    reason: 'took exactly 20 s',
    evidence: {},
  }],
}];
export const learners = [{
  name: 'short',
  features: { name: 'turns', version: 1, columns: ['turns'], extract: ({ turns }) => ({ values: Float32Array.of(turns.length) }) },
  fit: () => ({}),
  predict: (_, examples) => ({ pGood: Float64Array.from(examples, ({ values }) => 20 / (20 + values[0])) }),
}];`;

describe('extensions', () => {
  test('a rule and a learner that the settings name hold through commands and the dashboard', async () => {
    const workspace = await rated();
    workspace.write('mine.mjs', EXTENSION);
    workspace.write('settings.json', '{ "extensions": ["./mine.mjs"] }');
    const excluded = async () =>
      (await rowsOf(workspace, `select from reports.ratings where 'notBo' = any(rules)`)).length;
    expect(await cliJson(workspace, ['ssl:autolabel', '--method', 'short'])).toMatchObject({
      method: 'short',
    });
    expect(await excluded()).toBe(60);
    await cliJson(workspace, ['labels:settle', calls[0].dialog.id, '1']);
    expect(await excluded()).toBe(60);

    const served = await openWorkspace(workspace);
    onTestFinished(served.close);
    await importRatings(served, { ratings: ratingsOf(30, 40, 'bo', 20) });
    expect(await readers.dashboard(served)).toContain('excluded 80 of 140');
    expect(await excluded()).toBe(80);
    expect(
      await rowsOf(served, 'select distinct method, stale from reports.model_runs where current'),
    ).toEqual([['short', false]]);

    workspace.write('mine.mjs', EXTENSION.replace('=== 20', '=== 21'));
    await cliJson(workspace, ['run', '--out', outOf(workspace)]);
    expect(await excluded()).toBe(0);
  });

  test('a rule that is gone is never dropped in silence, and every page says what it lacks', async () => {
    const workspace = await rated();
    const { rules } = await import(workspace.write('mine.mjs', EXTENSION));
    await validateLabels(workspace, { ownRules: rules });
    const dialog = calls[0].dialog.id;
    await expect(settleLabel(workspace, { dialog, answer: 1 })).rejects.toThrow('"notBo"');
    await importRatings(workspace, { ratings: ratingsOf(30, 40, 'ann') });
    await expect(readers.report(workspace)).rejects.toThrow('"notBo"');
    for (const page of ['', 'dialogs', `dialog?id=${dialog}`, 'rater?id=ann', 'batches']) {
      expect(await dashboardPage(workspace, page)).toMatch(
        /^<main><p class="notice doubtful">This page lacks the latest changes to ratings\..*notBo/,
      );
    }
    await validateLabels(workspace);
    expect(workspace.warnings.at(-1)).toContain('"notBo"');
  });

  test.each([
    ['export const rule = {};', 'exports none of'],
    ['export const rules = [{ name: "a" }];', 'rules must be a list'],
    ['export const platforms = [{ name: "direct" }];', 'built-in platform'],
    ['export const = 1', 'cannot be loaded'],
  ])('the module %j is refused by name', async (code, cause) => {
    const workspace = await opened();
    workspace.write('bad.mjs', code);
    workspace.write('settings.json', '{ "extensions": ["bad.mjs"] }');
    const { stderr } = await runCli(workspace, ['status']);
    expect(stderr).toMatch(new RegExp(`bad.mjs.*${cause}`));
  });
});
