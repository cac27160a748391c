import { seededRandom } from '@dialometer/core/random';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { importScores } from '@dialometer/pipeline/import/import-scores';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { planRatings } from '@dialometer/pipeline/scores/plan-ratings';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli } from './support/cli.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;
beforeAll(async () => {
  workspace = await testWorkspace();
});
afterAll(() => workspace.close());

/** Dialogs whose text says nothing of their quality, with raters who are right four times in five. */
async function noisyCorpus(corpus: string, count: number) {
  const random = seededRandom(count);
  const dialogs = Array.from({ length: count }, (_, at) => ({
    id: `d${at}`,
    turns: [{ speaker: 'user' as const, text: `Request ${at}.` }],
  }));
  await importDialogs(workspace, { corpus, dialogs });
  const isGood = new Map(dialogs.map(({ id }) => [id, random.uniform() < 0.5]));
  const unrated = [...random.shuffle([...isGood.keys()])];
  const csv = (name: string, lines: string[]) => [workspace.write(name, lines.join('\n'))];
  return {
    async rate(sample: number, raters: number) {
      const rows = unrated.splice(0, sample).flatMap((id) =>
        Array.from({ length: raters }, (_, rater) => {
          const value = isGood.get(id) === random.uniform() < 0.8 ? 5 : 1;
          return `${id},${id}-${rater},success,${value}`;
        }),
      );
      const files = csv(`${unrated.length}.csv`, ['dialog_id,rater_id,question,value', ...rows]);
      await importRatings(workspace, { corpus, files });
      const { low, high } = (await scoreSystems(workspace, { corpus })).systems[0].goodShare;
      return high - low;
    },
    async judge() {
      const rows = Array.from(isGood, ([id, good]) => `${id},${good ? 5 : 1}`);
      await importScores(workspace, {
        corpus,
        files: csv('judge.csv', ['dialog_id,judge', ...rows]),
      });
      await autolabel(workspace, { corpus });
    },
  };
}

test('plans one rater for most dialogs, which costs less than three and reaches the width', async () => {
  const { rate } = await noisyCorpus('large', 800);
  const options = { corpus: 'large', width: 0.11 };
  expect(await planRatings(workspace, options)).toMatchObject({
    raters: 1,
    overlap: { dialogs: 32, raters: 3 },
    batches: [{ sample: 32 }, { sample: 282, raters: 1 }],
  });
  await rate(60, 3);
  const plan = await planRatings(workspace, options);
  const threefold = await planRatings(workspace, { ...options, raters: 3 });
  expect(threefold.sample).toBeLessThan(0.75 * plan.sample);
  expect(plan.cost.totalCents).toBeLessThan(0.8 * threefold.cost.totalCents);
  const widths = [];
  for (const { sample, raters } of plan.batches) widths.push(await rate(sample, raters));
  expect(Math.abs(widths.at(-1) - 0.11)).toBeLessThan(0.008);
});

test('buys more raters where dialogs run out, and shows what the judge saves', async () => {
  const { rate, judge } = await noisyCorpus('small', 250);
  await rate(60, 3);
  const scarce = await planRatings(workspace, { corpus: 'small', width: 0.105 });
  expect(scarce).toMatchObject({ overlap: null, systems: [{ suffices: true }] });
  const fewer = { corpus: 'small', width: 0.105, raters: scarce.raters - 1 };
  expect((await planRatings(workspace, fewer)).systems).toMatchObject([{ suffices: false }]);

  await judge();
  const { comparison, cost } = await planRatings(workspace, { corpus: 'small', width: 0.13 });
  const [people, model, judged] = comparison;
  expect(comparison.map(({ help }) => help)).toEqual(['none', 'model', 'model and judge']);
  expect(model.totalCents).toBeGreaterThan(0.9 * people.totalCents);
  expect(judged.totalCents).toBeLessThan(0.8 * model.totalCents);
  expect(judged.totalCents).toBe(cost.totalCents);
  const { stdout } = await runCli(workspace, ['hits:plan', '--corpus', 'small', '--width', '0.13']);
  expect(stdout).toMatch(/With model and judge +\d+ +\d+ +\$/);
});
