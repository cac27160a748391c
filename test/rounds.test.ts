import { randomUUID } from 'node:crypto';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { resolveScope, targetOf } from '@dialometer/pipeline/scope/scope';
import { criticalValueFor } from '@dialometer/pipeline/scores/looks';
import { readPopulation } from '@dialometer/pipeline/scores/read-population';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { workspaceStatus } from '@dialometer/pipeline/status/status';
import { overrideVerdicts } from '@dialometer/pipeline/validation/decisions';
import { plannedLooks } from '@dialometer/stats/estimates/sequential';
import { run } from '@dialometer/web/report/run';
import { writeReport } from '@dialometer/web/report/write-report';
import { startServer } from '@dialometer/web/server/start-server';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { booksOf, campaignOn, PLACE_CENTS } from './support/campaign.ts';
import { Rater } from './support/rater.ts';
import { pairedDialogs, ratingsAt, UNTIL_DECIDED } from './support/rounds.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;
beforeAll(async () => {
  workspace = await testWorkspace(databaseKinds.at(-1));
});
afterAll(() => workspace.close());

const CLEAR = ratingsAt({ v1: 0.2, v2: 0.9 });
const EQUAL = ratingsAt({ v1: 0.5, v2: 0.5 });
/** Rounds of 60, 30 and 40 dialogs. */
const LOOKS = plannedLooks(65);

async function comparison(platform, publish = {}, dialogs = pairedDialogs(150)) {
  const terms = { ...UNTIL_DECIDED, sample: 130, raters: 1, dialogsPerHit: 10, ...publish };
  const campaign = await campaignOn(workspace, platform, { dialogs, publish: terms });
  onTestFinished(() => campaign.standIn?.close());
  const { corpus, step, work } = campaign;
  const collect = async () => (await collectHits(workspace, step)).batches.at(-1);
  return {
    ...campaign,
    collect,
    round: (trueRating) => work({ trueRating }).then(collect),
    check: async () =>
      (await scoreSystems(workspace, { corpus, candidate: 'v2', baseline: 'v1' })).release.outcome,
    async criticalValue() {
      await scoreSystems(workspace, { corpus });
      const scope = await resolveScope(workspace, { corpus });
      const { sampleFor } = await readPopulation(workspace.db, scope, {});
      return criticalValueFor((await sampleFor(targetOf(scope.questionnaire).rowId)).dialogs);
    },
  };
}

describe('a batch that stops once it is decided', () => {
  test.each([
    ['better', CLEAR, 0, 'pass'],
    ['worse', ratingsAt({ v1: 0.9, v2: 0.2 }), 0, 'fail'],
    ['within-margin', ratingsAt({ v1: 0.9, v2: 0.9 }), 0.4, 'undecided'],
  ])('stops at "%s" after one round', async (verdict, ratings, margin, withoutMargin) => {
    const batch = await comparison('direct', { margin });
    const published = await batch.publish();
    expect(published).toMatchObject({ dialogs: 60, rounds: { mostRounds: 3, mostDialogs: 130 } });
    expect(await batch.round(ratings)).toMatchObject({
      state: 'closed',
      dialogs: { total: 60 },
      rounds: { verdict },
    });
    expect(await batch.check()).toBe(withoutMargin);
    expect(await batch.criticalValue()).toBe(LOOKS[0].criticalValue);
    expect(await batch.publish()).toMatchObject({ outcome: 'published-before' });
  });

  test.each(['prolific', 'mturk'] as const)(
    'on %s, racing commands open each round once, and the last ends at the confirmed price',
    async (platform) => {
      const batch = await comparison(platform, { budgetCents: 13 * PLACE_CENTS[platform] });
      expect((await batch.publish()).cost.totalCents).toBe(13 * PLACE_CENTS[platform]);
      await batch.work({ trueRating: EQUAL, assignments: 5 });
      expect((await batch.collect()).rounds).toMatchObject({ round: 1, due: false });
      await batch.work({ trueRating: EQUAL });
      await Promise.all([batch.collect(), batch.collect()]);
      expect(booksOf(batch.standIn)).toMatchObject({ places: 9, open: true });
      await batch.work({ trueRating: EQUAL });
      await run(workspace, { ...batch.step, out: workspace.write('report.html', '') });
      expect(await batch.round(EQUAL)).toMatchObject({
        state: 'closed',
        dialogs: { total: 130 },
        rounds: { round: 3, verdict: 'undecided' },
      });
      expect(booksOf(batch.standIn)).toMatchObject({ places: 13, open: false });
    },
  );

  test('each HIT holds both systems’ tries at its tasks', async () => {
    const { batch } = await (await comparison('direct')).publish();
    const { rows } = await sql`
      select count(distinct task) as tasks from hits h join hit_dialogs on hit_id = h.id
      join dialogs d on d.id = dialog_id where batch_id = ${batch} group by h.id`.execute(
      workspace.db,
    );
    expect(rows).toEqual(Array(6).fill({ tasks: 5 }));
  });

  test('waits where a top-up has used the money for its next round', async () => {
    const batch = await comparison('prolific', { sample: 90, budgetCents: 900 });
    await batch.publish();
    await batch.work({ trueRating: EQUAL });
    const { rater } = (await batch.status()).raters[0];
    await overrideVerdicts(workspace, { corpus: batch.corpus, rater, decision: 'exclude' });
    await topUpHits(workspace, batch.step);
    expect((await batch.collect()).rounds).toMatchObject({ round: 1, due: false });
    expect((await batch.round(EQUAL)).rounds).toMatchObject({ round: 1, neededCents: 1000 });
    expect(booksOf(batch.standIn).places).toBe(7);

    const { next } = (await workspaceStatus(workspace)).corpora.find(
      ({ corpus }) => corpus === batch.corpus,
    );
    expect(next.step).toBe('topUpHits');
    await topUpHits(workspace, { ...batch.step, ...next.options });
    expect((await batch.collect()).rounds).toMatchObject({ round: 2, neededCents: null });
    expect(booksOf(batch.standIn).places).toBe(10);
  });

  test('neither earlier ratings nor closing bring back the ordinary interval', async () => {
    const batch = await comparison('direct');
    await publishHits(workspace, {
      corpus: batch.corpus,
      sample: 100,
      raters: 1,
      dialogsPerHit: 20,
    });
    await batch.work({ trueRating: EQUAL });
    await batch.publish();
    expect(await batch.criticalValue()).toBeCloseTo(1.96, 2);
    await batch.round(EQUAL);
    expect(await batch.criticalValue()).toBe(LOOKS[0].criticalValue);
    await batch.work({ trueRating: EQUAL, assignments: 1 });
    const closed = await closeHits(workspace, { batch: (await batch.status()).batch });
    expect(closed.rounds.summary).toBe('Closed in round 2 of at most 3, before it had decided.');
    expect(await batch.criticalValue()).toBe(3.2);
  });

  test.each([
    ['after a look at its scores keeps the wide interval', true, 3.2],
    ['unseen gets the ordinary interval', false, 1.96],
  ])('an ordinary batch that is closed half way %s', async (_, looks, expected) => {
    const batch = await comparison('direct');
    const terms = { corpus: batch.corpus, sample: 100, raters: 1, dialogsPerHit: 20 };
    const { batch: id } = await publishHits(workspace, terms);
    await batch.work({ trueRating: EQUAL, assignments: 2 });
    if (looks) await batch.check();
    await closeHits(workspace, { batch: id });
    expect(await batch.criticalValue()).toBeCloseTo(expected, 2);
  });

  test('an import in the middle gets a round of its own, at no less than the stated pay', async () => {
    const batch = await comparison('prolific', { rewardCents: undefined });
    await batch.publish();
    const longer = pairedDialogs(300, 150).map((dialog) => ({
      ...dialog,
      turns: [{ ...dialog.turns[0], text: `${dialog.id} ${'More words. '.repeat(20)}` }],
    }));
    await importDialogs(workspace, { corpus: batch.corpus, dialogs: longer });
    workspace.warnings.length = 0;
    const second = await batch.round(CLEAR);
    expect(second.rounds).toMatchObject({ round: 2, verdict: null });
    expect(second.hits).toBeGreaterThan(6 + 3);
    expect(workspace.warnings).toEqual([]);
    expect((await batch.round(CLEAR)).rounds).toMatchObject({ round: 2, verdict: 'better' });
    expect(await batch.check()).toBe('pass');
  });

  test('the server opens the next round for a rater who waits', async () => {
    const batch = await comparison('direct');
    const { link } = await batch.publish();
    await batch.work({ trueRating: EQUAL, assignments: 5 });
    const server = await startServer(workspace, { port: 0 });
    onTestFinished(server.close);
    const [rater, address] = [new Rater(), server.url + new URL(link).pathname];
    const work = await rater.start(address);
    expect((await new Rater().open(address)).html).toContain('More conversations may follow');
    const ending = await rater.finish(work);
    expect(ending.html).toContain('Look again');
    await vi.waitFor(
      async () => expect((await rater.open(ending.url)).html).toContain('Rate more conversations'),
      { timeout: 60_000, interval: 500 },
    );
  });

  test.each([
    [{ baseline: undefined }, 'not clear what is to be decided'],
    [{ untilDecided: false }, 'not clear what is to be decided'],
    [{ baseline: 'v2' }, 'its own baseline'],
    [{ baseline: 'v0' }, 'no system "v0"'],
    [{ margin: 5 }, 'margin cannot be 5'],
    [{ unsure: true }, 'does not go with'],
    [{ daily: 5 }, 'does not go with'],
  ])('refuses %o', async (options, message) => {
    const { publish } = await comparison('direct', options, pairedDialogs(3));
    await expect(publish()).rejects.toThrow(message);
  });
});

describe('a daily batch', () => {
  const dialogsOn = (day: number, count = 20, from = 0) =>
    pairedDialogs(count, 100 * day + from).map((dialog) => ({
      ...dialog,
      user: `user ${day}`,
      startedAt: new Date(Date.UTC(2026, 2, day, 12)).toISOString(),
    }));

  async function standing(systems?: string[]) {
    const publish = { daily: 10, systems, sample: undefined, raters: undefined, dialogsPerHit: 10 };
    const dialogs = [...dialogsOn(1), ...dialogsOn(2)];
    const campaign = await campaignOn(workspace, 'direct', { dialogs, publish });
    const { corpus } = campaign;
    async function arrive(dialogs, now = new Date()) {
      if (dialogs.length > 0) await importDialogs(workspace, { corpus, dialogs });
      const advance = () => collectHits(workspace, { corpus, now: () => now });
      await Promise.all([advance(), advance()]);
      return campaign.status();
    }
    return { ...campaign, arrive, published: await campaign.publish() };
  }

  test('draws once from each day that is over, and offers the newest first', async () => {
    const { corpus, published, publish, arrive, work } = await standing();
    expect(published).toMatchObject({ dialogs: 10, raters: 1, rounds: { day: '2026-03-02' } });
    expect((await arrive(dialogsOn(3), new Date('2026-03-03T20:00Z'))).dialogs.total).toBe(10);
    expect((await arrive(dialogsOn(4))).dialogs.total).toBe(30);
    expect((await arrive([])).dialogs.total).toBe(30);
    await work({ assignments: 1 });
    expect(await publish()).toMatchObject({ outcome: 'published-before', link: published.link });
    const { trend } = await scoreSystems(workspace, { corpus, every: 'day' });
    expect(trend.filter(({ sampled }) => sampled > 0)).toMatchObject([
      { from: '2026-03-04', sampled: 5 },
      { from: '2026-03-04', sampled: 5 },
    ]);
  });

  test('gives dialogs that come late their share, once', async () => {
    const { arrive } = await standing();
    expect((await arrive(dialogsOn(2, 5, 20))).dialogs.total).toBe(12);
    expect((await arrive(dialogsOn(2, 5, 30))).dialogs.total).toBe(12);
  });

  test('goes on where one of the named systems is idle for a day', async () => {
    const { arrive } = await standing(['v1', 'v2']);
    const dialogs = dialogsOn(3).filter(({ system }) => system === 'v2');
    expect((await arrive(dialogs)).dialogs.total).toBe(20);
    await expect(standing(['v1', 'v9'])).rejects.toThrow('no system "v9"');
  });

  test('lets days lapse that nobody rated, and keeps what was rated', async () => {
    const { corpus, arrive, work } = await standing();
    await arrive(dialogsOn(3));
    await work({ assignments: 1 });
    const widthOf = async () => {
      const out = workspace.write('report.html', '');
      const [{ goodShare, waiting }] = (await writeReport(workspace, { corpus, out })).systems;
      return { waiting, width: goodShare.high - goodShare.low };
    };
    const before = await widthOf();
    const status = await arrive([], new Date(Date.now() + 5 * 86_400_000));
    expect(status.places).toMatchObject({ total: 1, finished: 1, missing: 0 });
    const after = await widthOf();
    expect([before.waiting, after.waiting]).toEqual([5, 0]);
    expect(after.width).toBeLessThan(before.width);
    expect((await arrive(dialogsOn(4))).places).toMatchObject({ total: 2, finished: 1 });
  });

  test('need not be closed to erase a user whose dialogs it no longer shows', async () => {
    const { corpus, arrive, work } = await standing();
    const erase = () => removeDialogs(workspace, { corpus, user: 'user 2', confirm: () => true });
    await expect(erase()).rejects.toThrow('shows these dialogs to raters');
    await work();
    expect((await erase()).removed).toBe(true);
    expect(await arrive(dialogsOn(3))).toMatchObject({ state: 'open', dialogs: { total: 10 } });
  });

  test('needs times, and a platform that pays nobody', async () => {
    const corpus = randomUUID();
    await importDialogs(workspace, { corpus, dialogs: pairedDialogs(2) });
    const options = { corpus, daily: 3, dryRun: true };
    await expect(publishHits(workspace, options)).rejects.toThrow('No dialog has a start time');
    await expect(publishHits(workspace, { ...options, platform: 'prolific' })).rejects.toThrow(
      'cannot be paid for',
    );
  });
});
