import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@dialometer/core/random';
import { auditJudges } from '@dialometer/pipeline/audit/audit-judges';
import { favouredSystems, lengthBias } from '@dialometer/pipeline/audit/bias';
import { importedCutoff, scaleCutoff } from '@dialometer/pipeline/audit/cutoff';
import { measureJudge } from '@dialometer/pipeline/audit/figures';
import { liveResults } from '@dialometer/pipeline/freshness/live-results';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { importScores } from '@dialometer/pipeline/import/import-scores';
import { runJudge } from '@dialometer/pipeline/judging/run-judge';
import { gatherFindings } from '@dialometer/pipeline/report/findings';
import { resolveScope } from '@dialometer/pipeline/scope/scope';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { judgeOfDialogs } from '@dialometer/sandbox/judge/replay';
import { startJudge } from '@dialometer/sandbox/judge/stand-in';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { aucDifference } from '@dialometer/stats/auc-difference';
import { run } from '@dialometer/web/report/run';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runCli } from './support/cli.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const scale = { min: 1, max: 5, threshold: 3.5 };

describe('measuring a judge', () => {
  const measured = (rows: [answer: number, ratings: number[]][], on = scale) =>
    measureJudge(
      rows.map(([answer, ratings], rowId) => {
        const isGood = ratings[0] > 3.5 !== Boolean(on.lowerIsBetter);
        return { rowId, system: 'a', answer, score: answer, ratings, isGood };
      }),
      scaleCutoff(on),
      on,
    );
  const times = (count: number, row) => Array(count).fill(row);

  it('gives the kappa of a textbook table', () => {
    const cells = [
      times(20, [5, [5]]),
      times(5, [5, [1]]),
      times(10, [1, [5]]),
      times(15, [1, [1]]),
    ];
    expect(measured(cells.flat()).statistics).toMatchObject({
      agreement: { judge: { share: 0.7, kappa: expect.closeTo(0.4) }, people: null },
      confusion: { good: { good: 20, bad: 10 }, bad: { good: 5, bad: 15 } },
    });
  });

  it('sets it against single people, as people are set against each other', () => {
    const { agreement } = measured([[5, [5, 5, 1]]]).statistics;
    expect(agreement.judge.share).toBeCloseTo(2 / 3);
    expect(agreement.people.share).toBeCloseTo(1 / 3);
  });

  it('calls a lower answer kinder where lower is better', () => {
    const rows = [...times(5, [1, [2]]), ...times(5, [4, [5]])];
    const { statistics, biasFor } = measured(rows, { ...scale, lowerIsBetter: true });
    expect([statistics.auc.estimate, biasFor('a').estimate]).toEqual([1, 1]);
  });

  const errors = (seed: number, biasOf: (system: number, length: number) => number) => {
    const random = seededRandom(seed);
    return Array.from({ length: 200 }, (_, at) => {
      // Unequal groups, of which the small are the noisier and the wordier.
      const system = at < 120 ? 0 : at % 4;
      const length = system + random.normal();
      const error = 0.5 + biasOf(system, length) + (0.6 + 0.2 * system) * random.normal();
      return { system: `s${system}`, replyLength: 100 * 2 ** length, error };
    });
  };

  it('seldom names a bias in a judge that is equally kind to all', () => {
    const trials = Array.from({ length: 1000 }, (_, seed) => errors(seed, () => 0));
    expect(trials.filter((one) => favouredSystems(one, 4).length > 0).length).toBeLessThan(80);
    expect(trials.filter((one) => lengthBias(one, 4).isClear).length).toBeLessThan(80);
  });

  it('tells a favoured system from a taste for long replies', () => {
    const favouring = errors(1, (system) => (system === 2 ? 1.5 : 0));
    expect(favouredSystems(favouring, 4).map(({ system }) => system)).toEqual(['s2']);
    expect(lengthBias(favouring, 4).isClear).toBe(false);
    const wordy = errors(1, (_, length) => 0.4 * length);
    expect(lengthBias(wordy, 4)).toMatchObject({
      isClear: true,
      estimate: expect.closeTo(0.4, 0.6),
    });
  });

  it('does not take a judge that blurs good and bad for one that dislikes long replies', () => {
    const random = seededRandom(1);
    const dialogs = Array.from({ length: 200 }, () => {
      const quality = random.normal();
      const [own, theirs] = [0.6 * quality, quality].map((one) => one + 0.2 * random.normal());
      const replyLength = 100 * 2 ** (quality + random.normal());
      return { system: 'a', replyLength, error: own - theirs, level: theirs };
    });
    expect(lengthBias(dialogs, 4).isClear).toBe(false);
    expect(
      lengthBias(
        dialogs.map((one) => ({ ...one, level: 0 })),
        4,
      ).isClear,
    ).toBe(true);
  });

  it.each([
    [[1, 2, 5], { kind: 'scale', passMark: 3.5 }],
    [[0, 1, 1], { kind: 'half', passMark: 0.5 }],
    [[10, 60, 90], { kind: 'matched', passMark: 90 }],
    [[1, 2, 3], { kind: 'matched', passMark: 3 }],
  ])('reads the imported scores %j', (scores, cutoff) => {
    const audited = scores.map((answer, at) => ({ answer, isGood: at === 0 }));
    expect(importedCutoff(scores, audited, { scale, isNamed: false })).toMatchObject(cutoff);
  });

  it("gives DeLong's interval, worked by hand", () => {
    // Against a constant, the placements are 1 and 1/2 in each class: a variance of 1/16 twice.
    const { value } = aucDifference([4, 2, 3, 1], [0, 0, 0, 0], [true, true, false, false]);
    expect(value.estimate).toBe(0.25);
    expect(value.high - value.estimate).toBeCloseTo(1.96 * Math.sqrt(1 / 8), 3);
  });
});

describe.each(databaseKinds)('an audit, on the %s database', (kind) => {
  const calls = [...simulatedDialogs({ count: 300, seed: 2 })];
  const rated = calls.filter((_, at) => at % 4 < 2);
  const random = seededRandom(1);
  const noisy = (rating: number) =>
    Math.max(1, Math.min(5, Math.round(rating + 0.5 * random.normal())));
  let workspace: TestWorkspace;

  async function judge(model: string, answerOf: (call) => number, options = {}) {
    const answers = new Map(calls.map((call) => [call.dialog.id, answerOf(call)]));
    const standIn = await startJudge({
      judge: await judgeOfDialogs(
        workspace,
        ({ id }) =>
          () =>
            answers.get(id),
      ),
    });
    const settings = {
      endpoint: standIn.endpoint,
      environment: {},
      model,
      concurrency: 50,
      yes: true,
    };
    await runJudge(workspace, { ...settings, ...options }).finally(standIn.close);
  }

  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    const dialogs = calls.map(({ dialog }, at) => ({
      ...dialog,
      startedAt: `2026-03-0${at < 240 ? 1 : 2}T12:00:00Z`,
    }));
    await importDialogs(workspace, { corpus: 'calls', dialogs });
    const ratings = rated.flatMap(({ dialog, trueRating }) =>
      ['a', 'b'].map((rater) => `${dialog.id},${rater},${noisy(trueRating)}`),
    );
    const files = [
      workspace.write('ratings.csv', `dialog_id,rater_id,overall\n${ratings.join('\n')}`),
    ];
    await importRatings(workspace, { files, questionnaire: 'overall-quality' });
  });
  afterAll(() => workspace.close());

  it('says what is lacking before there is a judge', async () => {
    await expect(auditJudges(workspace)).rejects.toThrow('No judge has answered "overall"');
  });

  it('measures an imported score only where there is one', async () => {
    const rows = calls
      .slice(100)
      .map(({ dialog, trueRating }) => `${dialog.id},${20 * trueRating}`);
    await importScores(workspace, {
      files: [workspace.write('s.csv', `dialog_id,mine\n${rows.join('\n')}`)],
    });
    const [audit] = (await auditJudges(workspace)).judges;
    expect(audit).toMatchObject({
      judged: 200,
      audited: 100,
      verdict: 'useful',
      cutoff: { passMark: 80 },
    });
    expect(audit.auc.estimate).toBeGreaterThan(0.9);
    expect(audit.ratingsSaved).toBeGreaterThan(20);
  });

  it('keeps to the period of a report, and sets no pass rate against a weighted score', async () => {
    const [late] = (await gatherFindings(workspace, { since: '2026-03-02' })).audit.judges;
    expect(late).toMatchObject({ judged: 60, audited: 30 });
    const { judges } = await auditJudges(workspace);
    expect((await gatherFindings(workspace, { typical: true })).audit.judges).toEqual(judges);
  });

  it('brings its reasons into the next report and page, also without a model', async () => {
    const live = liveResults(workspace);
    const scope = await resolveScope(workspace, {});
    expect((await live(scope).diagnosis({})).judgeReasons).toEqual([]);
    expect((await gatherFindings(workspace)).diagnosis.judgeReasons).toEqual([]);
    await judge('dice', () => 1 + random.below(5), { sample: 0 });
    expect((await gatherFindings(workspace)).diagnosis.judgeReasons).not.toEqual([]);
    expect((await live(scope).diagnosis({})).judgeReasons).not.toEqual([]);
  });

  it('has its reasons masked in a report by patterns that were added since', async () => {
    const settings = { masking: { patterns: { secret: 'simulated' } } };
    const [dice] = (await gatherFindings({ ...workspace, settings })).audit.judges;
    expect(dice.disagreements[0].reason).toMatch(/^A \[secret.*\] reason/);
  });

  it('names a favoured system, and the better of two judges', async () => {
    await judge(
      'partial',
      ({ dialog, trueRating }) => noisy(trueRating) + +(dialog.system === 'v1'),
    );
    const { judges, comparisons } = await auditJudges(workspace, { judges: ['2', 'dice'] });
    expect(judges.map(({ verdict }) => verdict)).toEqual(['biased', 'no-better-than-chance']);
    expect(judges[0].favours).toMatchObject([{ system: 'v1' }]);
    const [v1] = judges[0].systems;
    expect(v1.passRate.estimate).toBeGreaterThan(v1.corrected.high);
    expect(comparisons[0].aucDifference.low).toBeGreaterThan(0.2);

    const { stdout } = await runCli(workspace, ['judge:audit']);
    expect(stdout).toMatch(/in favour of "v1".*A simulated reason.*is better than dice/s);
    const out = join(workspace.directory, 'report.html');
    await run(workspace, { out, environment: {} });
    expect(readFileSync(out, 'utf8')).toContain('in favour of &quot;v1&quot;');
    const { rows } = await sql`
      select version, count(*), count(human_rating) as rated from reports.judgements
      where current group by 1`.execute(workspace.db);
    expect(rows).toEqual([{ version: 2, count: 300, rated: 150 }]);
  });

  it('leaves examples out of every audit and of the sample, and makes the scores stale', async () => {
    const before = await scoreSystems(workspace, {});
    const worst = rated.filter(
      ({ dialog, trueRating }) => dialog.system === 'v1' && trueRating === 1,
    );
    const examples = worst.slice(0, 8).map(({ dialog }) => dialog.id);
    await judge('taught', ({ trueRating }) => trueRating, { examples, sample: 0 });
    const stale = sql`select bool_and(stale) as stale from reports.system_scores`;
    expect((await stale.execute(workspace.db)).rows).toEqual([{ stale: true }]);

    const { judges } = await auditJudges(workspace, { judges: ['taught', 'partial'] });
    expect(judges.map(({ audited }) => audited)).toEqual([142, 142]);
    const after = await scoreSystems(workspace, {});
    expect(after.overall.sampled).toBe(before.overall.sampled - 8);
    // Choosing a system's worst dialogs as examples must not flatter it.
    expect(after.systems[0].humanOnly.goodShare.estimate).toBeCloseTo(
      before.systems[0].humanOnly.goodShare.estimate,
      1.5,
    );
  });
});
