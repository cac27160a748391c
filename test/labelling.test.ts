import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { autolabel, labelNewDialogs } from '@dialometer/pipeline/labelling/autolabel';
import { explainDialogs } from '@dialometer/pipeline/labelling/explain';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { loadExtensions } from '@dialometer/pipeline/workspace/extensions';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { importRatedCalls, rateTruly } from './support/rated-calls.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

async function labelsOf({ db }: TestWorkspace, corpus: string) {
  const { rows } = await sql<Record<string, unknown>>`
    select external_id as id, source, value, good, p_good from current_labels
    join dialogs on dialogs.id = dialog_id join corpora on corpora.id = corpus_id
    where name = ${corpus} order by dialog_id`.execute(db);
  return rows;
}

/** Good when the call is short. It counts the dialogs that it is shown, and can be made to fail. */
function lengthLearner(name = 'length') {
  const learner = {
    name,
    extracted: 0,
    fitted: 0,
    failAbove: Infinity,
    features: {
      name,
      version: 1,
      columns: ['turns'],
      extract({ turns }) {
        learner.extracted++;
        return { values: Float32Array.of(turns.length) };
      },
    },
    fit: () => ({ longest: 20, fits: ++learner.fitted }),
    predict({ longest }, examples) {
      if (examples.length > learner.failAbove) throw new Error('interrupted');
      return {
        pGood: Float64Array.from(examples, ({ values }) => (values[0] <= longest ? 0.9 : 0.1)),
      };
    },
  };
  return learner;
}

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  test.each(['prior-informed', 'co-training', 's3vm'])(
    '%s labels every unrated dialog, and leaves human labels alone',
    async (method) => {
      const calls = await importRatedCalls(workspace, 'calls', 300, 30);
      const result = await autolabel(workspace, { corpus: 'calls', method });
      expect(result.labels).toEqual({ human: 30, model: 270, abstained: 0 });

      const labels = await labelsOf(workspace, 'calls');
      expect(labels.slice(0, 30)).toMatchObject(
        calls.slice(0, 30).map(({ trueRating }) => ({ source: 'human', value: trueRating })),
      );
      const guessed = labels.slice(30);
      for (const { value, good, pGood } of guessed) {
        expect([1, 2, 3, 4, 5]).toContain(value);
        expect([value >= 4, pGood >= 0.5]).toEqual([good, good]);
      }
      const truth = calls.slice(30).map(({ trueRating }) => trueRating >= 4);
      expect(
        auc(
          Float64Array.from(guessed, ({ pGood }) => pGood),
          truth,
        ).value,
      ).toBeGreaterThan(0.7);
    },
  );

  test('with no labels or one class, it says what to do next', async () => {
    const calls = await importRatedCalls(workspace, 'early', 20, 0);
    const failure = () => autolabel(workspace, { corpus: 'early' }).catch((error) => error);
    expect((await failure()).remedy).toContain('importRatings');
    await rateTruly(
      workspace,
      'early',
      calls.filter(({ trueRating }) => trueRating === 5),
    );
    expect(await failure()).toMatchObject({
      message: expect.stringContaining('Every human label is good'),
      remedy: expect.stringContaining('publishHits'),
    });
  });

  test('the mixture of experts labels an unrated corpus from the rated ones', async () => {
    await importRatedCalls(workspace, 'unrated', 50, 0);
    const { labels } = await autolabel(workspace, {
      corpus: 'unrated',
      method: 'mixture-of-experts',
    });
    expect(labels).toEqual({ human: 0, model: 50, abstained: 0 });
    expect(workspace.warnings.at(-1)).toContain('no human labels');
  });

  test('a stored model labels and explains new dialogs, as it did the old ones', async () => {
    const calls = await importRatedCalls(workspace, 'growing', 100, 40);
    const { run } = await autolabel(workspace, { corpus: 'growing' });
    await importDialogs(workspace, {
      corpus: 'growing',
      dialogs: [{ ...calls[99].dialog, id: 'twin' }],
    });
    expect(await labelNewDialogs(workspace, { corpus: 'growing' })).toMatchObject({
      run,
      added: 1,
    });
    const [old, twin] = await explainDialogs(workspace, {
      corpus: 'growing',
      dialogs: ['call-100', 'twin'],
    });
    expect(twin).toEqual({ ...old, dialog: 'twin' });
    expect(twin.reasons.length).toBeGreaterThan(0);
  });

  test('an interrupted run shows no label, and resumes without computing anything twice', async () => {
    await importRatedCalls(workspace, 'resumed', 200, 20);
    const method = Object.assign(lengthLearner(), { failAbove: 100 });
    await expect(autolabel(workspace, { corpus: 'resumed', method })).rejects.toThrow(
      'interrupted',
    );
    expect(await labelsOf(workspace, 'resumed')).toHaveLength(20);

    Object.assign(method, { failAbove: Infinity, extracted: 0, fitted: 0 });
    await autolabel(workspace, { corpus: 'resumed', method });
    expect(await labelsOf(workspace, 'resumed')).toHaveLength(200);
    expect(method).toMatchObject({ extracted: 0, fitted: 0 });

    method.features.version = 2;
    await autolabel(workspace, { corpus: 'resumed', method });
    expect(method.extracted).toBeGreaterThanOrEqual(200);
  });

  test('a target accuracy that the labels cannot support leaves the dialogs for people', async () => {
    await importRatedCalls(workspace, 'cautious', 100, 12);
    const { labels } = await autolabel(workspace, { corpus: 'cautious', targetAccuracy: 0.999 });
    expect(labels).toEqual({ human: 12, model: 0, abstained: 88 });
  });

  test("when good comes to mean something else, the old model's labels are withdrawn", async () => {
    await importRatedCalls(workspace, 'stricter', 60, 20);
    await autolabel(workspace, { corpus: 'stricter', method: 's3vm' });
    const questionnaire = structuredClone(builtInQuestionnaire('task-success'));
    questionnaire.questions[0].goodFrom = 5;
    await validateLabels(workspace, { corpus: 'stricter', questionnaire });
    expect(await labelsOf(workspace, 'stricter')).toHaveLength(20);
  });

  test('threads give the labels that one thread gives', async () => {
    const short = (dialog) => ({ ...dialog, turns: dialog.turns.slice(2, 6) });
    const calls = [...simulatedDialogs({ count: 8200, seed: 3 })];
    await importDialogs(workspace, {
      corpus: 'large',
      dialogs: calls.map(({ dialog }) => short(dialog)),
    });
    await rateTruly(workspace, 'large', calls.slice(0, 30));
    await autolabel(workspace, { corpus: 'large', method: 'svm', threads: 2 });
    const threaded = await labelsOf(workspace, 'large');
    await autolabel(workspace, { corpus: 'large', method: 'svm', threads: 0 });
    expect(threaded).toHaveLength(8200);
    expect(threaded).toEqual(await labelsOf(workspace, 'large'));

    const module = `
      import { isMainThread } from 'node:worker_threads';
      export const learners = [{
        name: 'threaded',
        features: { name: 'one', version: 1, columns: ['one'], extract: () => ({ values: Float32Array.of(1) }) },
        fit: () => ({}),
        predict: (_, examples) => ({ pGood: Float64Array.from(examples, () => (isMainThread ? 0.1 : 0.9)) }),
      }];`;
    const extensions = await loadExtensions([workspace.write('threaded.mjs', module)]);
    await autolabel(
      { ...workspace, extensions },
      { corpus: 'large', method: 'threaded', threads: 1 },
    );
    expect((await labelsOf(workspace, 'large')).at(-1)).toMatchObject({ pGood: 0.9 });
  });
});
