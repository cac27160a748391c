import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareMethods } from '@dialometer/pipeline/experiments/compare';
import { compareExperts } from '@dialometer/pipeline/experiments/experts';
import { paradise } from '@dialometer/pipeline/experiments/paradise';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { METHODS } from '@dialometer/ssl/learners';
import { sum } from '@dialometer/stats/arithmetic';
import { XMLValidator } from 'fast-xml-parser';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runCli } from './support/cli.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const questionnaire = 'overall-quality';

async function addCorpus(workspace: TestWorkspace, corpus: string, seed: number, rated: number) {
  const calls = [...simulatedDialogs({ count: 150, seed })];
  await importDialogs(workspace, { corpus, dialogs: calls.map(({ dialog }) => dialog) });
  if (rated === 0) return;
  const ratings = calls.slice(0, rated).map(({ dialog, trueRating }) => ({
    dialogId: dialog.id,
    question: 'overall',
    value: trueRating,
  }));
  await importRatings(workspace, { corpus, questionnaire, ratings });
  await validateLabels(workspace, { corpus });
}

describe.each(databaseKinds)("the papers' experiments on the %s database", (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    await addCorpus(workspace, 'spring', 1, 120);
    await addCorpus(workspace, 'summer', 2, 100);
    await addCorpus(workspace, 'unrated', 3, 0);
    await sql`insert into outside_scores select id, 'length <&>', -id from dialogs`.execute(
      workspace.db,
    );
  });
  afterAll(() => workspace.close());

  it('compares every method and each imported score, at the sizes that fit', async () => {
    const { results, dialogs, ratings, goodShare } = await compareMethods(workspace, {
      corpus: 'spring',
      repeats: 2,
    });
    const at50 = results.filter(({ labels }) => labels === 50);
    expect(at50.map(({ method }) => method).sort()).toEqual(
      [...METHODS.map(({ name }) => name), 'score:length <&>'].sort(),
    );
    expect(results).toHaveLength(2 * at50.length);
    expect(workspace.warnings).toContainEqual(expect.stringContaining('150 of 120 labels'));
    expect(at50.find(({ method }) => method === 's3vm')).toMatchObject({
      auc: expect.toSatisfy((auc: number) => auc > 0.75),
      versus: { method: 'svm' },
    });
    expect(dialogs).toBe(120);
    expect((ratings[3]!.dialogs + ratings[4]!.dialogs) / 120).toBe(goodShare);
  });

  it('makes an expert of each corpus, or of each system of a named one', async () => {
    const byCorpus = await compareExperts(workspace, { cuts: { summer: [1.5, 4.5] } });
    expect(byCorpus.sources).toMatchObject([
      { name: 'spring', cuts: [2.5, 3.5] },
      { name: 'summer', cuts: [1.5, 4.5] },
    ]);
    const bySystem = await compareExperts(workspace, { corpus: 'spring' });
    expect(bySystem.sources.map(({ name }) => name)).toEqual(['v1', 'v2']);
    expect(bySystem.leaveSourceOut.at(-1)!.r).toBeGreaterThan(0.4);
    await expect(compareExperts(workspace, { cuts: { summer: [4, 2] } })).rejects.toThrow(
      'no cut points',
    );
  });

  it('finds that misunderstandings lower the rating', async () => {
    const { terms, rSquared } = await paradise(workspace, { corpus: 'spring' });
    expect(
      terms.find(({ parameter }) => parameter === 'parsing_incorrect')!.coefficient,
    ).toBeLessThan(0);
    expect(rSquared).toBeGreaterThan(0.3);
  });

  it('labels an unrated corpus with the experts of the others', async () => {
    const { labels } = await autolabel(workspace, {
      corpus: 'unrated',
      method: 'mixture-of-experts',
    });
    expect(labels).toMatchObject({ human: 0, model: 150 });
    await expect(paradise(workspace, { corpus: 'unrated' })).rejects.toThrow('no human labels');
  });

  it('keeps to the best-rated of many systems, and says what good means without goodFrom', async () => {
    const corpus = 'many';
    const dialogs = Array.from({ length: 70 }, (_, at) => ({
      id: `d${at}`,
      system: `s${at % 40}`,
      turns: [],
    }));
    const question = { id: 'score', prompt: 'Score?', type: 'interval', min: 0, max: 10 } as const;
    await importDialogs(workspace, { corpus, dialogs });
    await importRatings(workspace, {
      corpus,
      questionnaire: { id: 'open', target: 'score', questions: [question] },
      ratings: dialogs.map(({ id }, at) => ({ dialogId: id, question: 'score', value: at % 11 })),
    });
    await validateLabels(workspace, { corpus });
    const { sources } = await compareExperts(workspace, { corpus });
    expect(sources.map(({ levels }) => sum(levels))).toEqual(new Array(30).fill(2));
    expect(workspace.warnings.slice(-2)).toEqual([
      expect.stringContaining('upper half of its scale, from 5'),
      expect.stringContaining('Of 40 possible experts'),
    ]);
  });

  if (kind !== 'embedded') return;

  it('prints Table 3 and writes well-formed figures', async () => {
    const folder = join(workspace.directory, 'figures');
    const args = '--corpus spring --rates 0.1,0.5 --methods co-training --inner svm'.split(' ');
    const { stdout } = await runCli(workspace, ['ssl:compare', ...args, '--figures', folder]);
    expect(stdout).toMatch(/12 labels \(10\.0%\).*\n(.*\n)+co-training .* svm, p/);
    for (const name of ['2-ratings', '3-accuracy', '4-f-score']) {
      expect(XMLValidator.validate(readFileSync(join(folder, `figure-${name}.svg`), 'utf8'))).toBe(
        true,
      );
    }
    expect(readFileSync(join(folder, 'figure-3-accuracy.svg'), 'utf8')).toContain(
      'score:length &lt;&amp;&gt;',
    );
  });
});
