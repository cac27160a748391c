import type { Questionnaire } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import { recordChosenDraw } from '@dialometer/pipeline/draws/chosen-draw';
import { chooseRandomDraw, recordRandomDraw } from '@dialometer/pipeline/draws/random-draw';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { resolveScope } from '@dialometer/pipeline/scope/scope';
import { planRatings } from '@dialometer/pipeline/scores/plan-ratings';
import {
  currentScores,
  type ScoreOptions,
  scoreSystems,
} from '@dialometer/pipeline/scores/score-systems';
import type { Figure } from '@dialometer/pipeline/scores/system-scores';
import { wilson } from '@dialometer/stats/estimates/intervals';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from './support/cli.ts';
import { fivePoints, scoredCorpus } from './support/scored-corpus.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const NO_FIGURE = { estimate: null, low: null, high: null };
const closeTo = (figure: Figure) =>
  Object.fromEntries(Object.entries(figure).map(([end, value]) => [end, expect.closeTo(value, 6)]));
const spread = (ids: number[], size: number) => seededRandom(1).sample(ids, size);
const widthOf = ({ low, high }: Figure) => high! - low!;

function expectToCover({ low, high }: Figure, truth: number) {
  expect(low).toBeLessThan(truth);
  expect(high).toBeGreaterThan(truth);
}

function edited(change: object): Questionnaire {
  return { ...fivePoints, questions: [{ ...fivePoints.questions[0]!, ...change }] };
}

describe.each(databaseKinds)('scores on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  /** 70% of the dialogs of v1 are good, and 40% of those of v2. */
  async function twoSystems(corpus: string, definition?: Questionnaire) {
    const made = await scoredCorpus(workspace, corpus, definition);
    const [v1, v2] = [await made.add('v1', 300, 0.7), await made.add('v2', 200, 0.4)];
    // Bringing the scope up to date would replace the simulated model.
    const score = async (options?: ScoreOptions) =>
      currentScores(workspace, await resolveScope(workspace, { corpus }), options);
    return { ...made, v1, v2, score };
  }

  test('draws are seeded, equal among systems, and never take a dialog twice', async () => {
    const { scope, draw, v1, v2 } = await twoSystems('draws');
    const choose = (seed: number) => chooseRandomDraw(workspace.db, scope, { size: 40, seed });
    const rival = await choose(1);
    expect((await choose(2)).dialogIds).not.toEqual(rival.dialogIds);
    const first = await draw(40);
    expect(first).toEqual(rival.dialogIds);
    expect(first.filter((id) => v1.includes(id))).toHaveLength(20);
    await expect(recordRandomDraw(workspace.db, scope, rival)).rejects.toThrow('just drawn');
    expect(new Set([...first, ...(await draw(1000))])).toEqual(new Set([...v1, ...v2]));
    await expect(draw(5, ['v9'])).rejects.toThrow('no system "v9"');
  });

  test('a model narrows the intervals, and its bias is corrected', async () => {
    const { draw, label, predict, score } = await twoSystems('model');
    const drawn = await draw(120);
    await label(drawn.slice(0, 60));
    const before = await score();
    expect(before.systems[0]!.goodShare).toEqual(before.systems[0]!.humanOnly.goodShare);
    await predict();
    await label(drawn.slice(60, 100));
    const { systems, overall, differences } = await score();
    expect(overall).toMatchObject({ dialogs: 500, rated: 100, sampled: 100, basis: 'sample' });
    expectToCover(overall.goodShare, 0.58);
    expectToCover(systems[1]!.goodShare, 0.4);
    expectToCover(systems[1]!.meanRating, 3.2);
    expect(widthOf(overall.goodShare)).toBeLessThan(0.7 * widthOf(overall.humanOnly.goodShare));
    expect(differences).toMatchObject([{ system: 'v2', baseline: 'v1' }]);
    expectToCover(differences[0]!.goodShare, -0.3);
  });

  test('one drawn dialog gives an interval, and none gives a guess', async () => {
    const { draw, label, predict, score } = await twoSystems('one');
    await label(await draw(1, ['v1']));
    expect((await score()).systems[1]).toMatchObject({ basis: 'none', goodShare: NO_FIGURE });
    await predict();
    const { systems, overall, notes } = await score();
    expect(widthOf(systems[0]!.goodShare)).toBeGreaterThan(0.6);
    expect(systems[1]).toMatchObject({ basis: 'model', goodShare: { low: null } });
    expect(systems[1]!.goodShare.estimate).toBeCloseTo(0.59, 1);
    expect(overall).toMatchObject({ basis: 'partial', unreached: 200 });
    expect(notes[0]).toContain('guess for "v2"');
  });

  test('targeted labels leave the scores alone until every dialog is rated', async () => {
    const { scope, draw, label, score, v1, v2 } = await twoSystems('targeted');
    await label(await draw(60));
    const before = (await score()).systems[0]!;
    await recordChosenDraw(workspace.db, scope, 'targeted', v1.slice(-30));
    await label(v1.slice(-30));
    const after = (await score()).systems[0]!;
    expect(after.rated).toBeGreaterThan(before.rated);
    expect(after.goodShare).toEqual(before.goodShare);
    await label([...v1, ...v2]);
    expect((await score()).systems).toMatchObject([
      { goodShare: closeTo(wilson(0.7, 300)), meanRating: { estimate: expect.closeTo(4.1) } },
      { goodShare: closeTo(wilson(0.4, 200)), meanRating: { estimate: expect.closeTo(3.2) } },
    ]);
  });

  test('later dialogs leave the sampled ones their interval, and count once a draw reaches them', async () => {
    const { add, draw, label, predict, score } = await twoSystems('later');
    await label(await draw(300));
    await predict();
    const before = (await score()).systems[0]!.goodShare;
    await add('v1', 900, 0.1);
    await label(await draw(5, ['v2']));
    const { systems, notes, release } = await score({ candidate: 'v1', atLeast: 0.6 });
    expect(systems[0]).toMatchObject({ basis: 'sample', unreached: 900 });
    expect(systems[0]!.goodShare.low).toBeCloseTo(before.low!);
    expect(notes.join()).toContain('"v1" leaves out 900 dialogs');
    expect(release!.outcome).toBe('undecided');
    const second = await draw(60, ['v1']);
    await label(second);
    const { goodShare } = (await score()).systems[0]!;
    expectToCover(goodShare, 0.25);
    expect(widthOf(goodShare)).toBeLessThan(0.3);
  });

  test('draws count for the versions that share the target question', async () => {
    const { scope, draw, label, score } = await twoSystems('versions');
    await label(await draw(40));
    const adopt = (change: object) =>
      adoptQuestionnaire(workspace.db, scope.corpus.id, edited(change));
    await adopt({ goodFrom: 2 });
    expect((await score()).overall.goodShare.estimate).toBeCloseTo(1);
    await adopt({ goodFrom: undefined });
    const { overall } = await score();
    expect(overall.goodShare).toEqual(NO_FIGURE);
    expectToCover(overall.meanRating, 3.74);
    await adopt({ prompt: 'How polite?' });
    expect((await score()).overall).toMatchObject({ basis: 'none', unreached: 500 });
  });

  test('imported ratings are a random sample unless they are hand-picked', async () => {
    const { v1, v2, score } = await twoSystems('imported');
    const scope = { corpus: 'imported', questionnaire: fivePoints };
    const ratingsOf = (ids: number[]) =>
      spread(ids, 10).map((id) => ({ dialogId: `d${id}`, question: 'quality', value: 5 }));
    await importRatings(workspace, { ...scope, ratings: ratingsOf(v2), handPicked: true });
    await importRatings(workspace, { ...scope, ratings: [...ratingsOf(v1), ...ratingsOf(v2)] });
    expect(await score()).toMatchObject({
      assumedRandom: true,
      systems: [
        { sampled: 10, basis: 'sample' },
        { rated: 10, sampled: 0, basis: 'none' },
      ],
      overall: { basis: 'partial' },
    });
  });

  test('a system that imported ratings miss by chance has no interval, but all together have', async () => {
    const { add, v1, v2, score } = await twoSystems('missed');
    await add('v3', 30, 0.5);
    const scope = { corpus: 'missed', questionnaire: fivePoints };
    const rated = [...spread(v1, 8), ...spread(v2, 4)];
    const ratings = rated.map((id) => ({ dialogId: `d${id}`, question: 'quality', value: 5 }));
    await importRatings(workspace, { ...scope, ratings });
    const { systems, overall, notes } = await score();
    expect(systems[2]).toMatchObject({ basis: 'none', goodShare: NO_FIGURE });
    expect(overall).toMatchObject({ basis: 'sample', goodShare: { high: 1 } });
    expect(notes.join()).toContain('by chance');
    await add('v4', 1, 1);
    expect((await score()).overall).toMatchObject({ basis: 'partial', unreached: 31 });
  });

  test('slices and holistic scores', async () => {
    const { add, draw, label, score, v1, v2 } = await twoSystems('weights');
    await label(await draw(200));
    const weights = { weightBy: 'rating', weights: { 2: 3 } };
    expectToCover((await score(weights)).systems[0]!.goodShare, 210 / (210 + 3 * 90));
    const { slices } = await score({ by: ['line', 'shift'] });
    expect(slices).toHaveLength((2 + 3) * 3);
    expect(slices[1]).toMatchObject({ field: 'line', value: 'L0', system: 'v1', dialogs: 150 });
    expectToCover(slices[1]!.goodShare, 0.7);

    await label([...v1, ...v2, ...(await add('v3', 1, 1))]);
    const shareWith = async (options: ScoreOptions) =>
      (await score(options)).systems[0]!.goodShare.estimate;
    expect(await shareWith({ typical: true })).toBeCloseTo(0.7, 9);
    expect(await shareWith({ typical: 'rating' })).toBeCloseTo(0.49 / (0.49 + 0.09), 9);
    expect(await shareWith({ weightBy: 'rating' })).toBeCloseTo(3.5 / 4.1, 9);
    await expect(score({ by: ["'; --"] })).rejects.toThrow('No dialog has');
    await expect(score({ weightBy: 'line' })).rejects.toThrow('no usable weight');
    await expect(score({ weightBy: 'line', weights: { L9: 2 } })).rejects.toThrow('"L9"');
    await expect(score({ weights: { L0: 2 } })).rejects.toThrow('not clear');
  });

  test('stored scores match, keep other slices, and show when they are stale', async () => {
    const { draw, label } = await twoSystems('stored');
    const score = (by?: string[]) => scoreSystems(workspace, { corpus: 'stored', by });
    const stored = async (field: string | null) => {
      const { rows } = await sql`
        select good_share_low as low, stale from reports.scores
        where corpus = 'stored' and system = 'v1' and field is not distinct from ${field}
        order by value`.execute(workspace.db);
      return rows;
    };
    await label(await draw(40));
    const { systems } = await score(['line']);
    expect(await stored(null)).toEqual([{ low: systems[0]!.goodShare.low, stale: false }]);
    await label(await draw(10));
    expect(await stored(null)).toMatchObject([{ stale: true }]);
    await score();
    expect(await stored(null)).toMatchObject([{ stale: false }]);
    expect(await stored('line')).toMatchObject([{ stale: true }, { stale: true }]);
  });

  test('a release passes or fails only on clear evidence', async () => {
    const { add, draw, label, score } = await twoSystems('release');
    await label(await draw(200));
    await add('v3', 10, 1);
    const outcomeOf = async (options: ScoreOptions) => (await score(options)).release?.outcome;
    expect(await outcomeOf({ baseline: 'v1' })).toBeUndefined();
    expect(await outcomeOf({ candidate: 'v1', baseline: 'v2', atLeast: 0.5 })).toBe('pass');
    expect(await outcomeOf({ candidate: 'v2', baseline: 'v1', margin: 0.3 })).toBe('undecided');
    expect(await outcomeOf({ candidate: 'v3', baseline: 'v1', margin: 0.9 })).toBe('undecided');
    expect(await outcomeOf({ atLeast: 0.55 })).toBe('fail');
    await expect(score({ candidate: 'v1' })).rejects.toThrow('nothing to meet');
    await expect(score({ candidate: 'v9', atLeast: 0.5 })).rejects.toThrow('no system "v9"');
    await expect(score({ atLeast: 80 })).rejects.toThrow('at least 80');
    if (kind !== 'embedded') return;
    const args = ['systems:score', '--corpus', 'release', '--candidate', 'v2', '--baseline', 'v1'];
    expect(await runCli(workspace, args)).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining('Failed: "v2" minus "v1"'),
    });
  });

  test('following a plan gives the wanted width at the stated price', async () => {
    const { draw, label, predict, score } = await twoSystems('plan');
    const options = { corpus: 'plan', width: 0.2, raters: 2, rewardCents: 300 };
    const plan = await planRatings(workspace, options);
    expect(plan.systems.map(({ sample }) => sample)).toEqual([93, 93]);
    expect(plan).toMatchObject({ ratings: 372, hits: 38, cost: { rewardCents: 300 } });
    expect(plan.cost!.totalCents).toBeGreaterThan(1.3 * 300 * 38 * 2);
    for (const { system, sample } of plan.systems) await label(await draw(sample, [system]));
    for (const { goodShare } of (await score()).systems)
      expect(widthOf(goodShare)).toBeCloseTo(0.19, 1.5);
    expect(await planRatings(workspace, options)).toMatchObject({ sample: 0, cost: null });

    const narrower = async () => (await planRatings(workspace, { ...options, width: 0.14 })).sample;
    const withoutModel = await narrower();
    await predict();
    expect(await narrower()).toBeLessThan(0.6 * withoutModel);
  });
});
