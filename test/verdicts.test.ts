// Ordinary ways to collect ratings, none of which may decide which system wins.

import { seededRandom } from '@dialometer/core/random';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { planBatch } from '@dialometer/pipeline/publishing/plan';
import { worstDialogs } from '@dialometer/pipeline/report/shown-dialogs';
import { resolveScope } from '@dialometer/pipeline/scope/scope';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const options = [1, 2, 3, 4, 5].map((value) => ({ value, label: `${value}` }));
const question = (id, more = { goodFrom: 4 }) => ({
  id,
  prompt: id,
  type: 'ordinal',
  options,
  ...more,
});
const asking = (...questions) => ({ id: 'verdicts', target: questions[0].id, questions });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const widthOf = ({ low, high }) => high - low;
const covers = ({ low, high }, truth) => low !== null && low < truth && truth < high;

describe.each(databaseKinds)('verdicts on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  /** Simulated dialogs. `make` gives a dialog's fields, of which `good` is the truth about it. */
  async function corpusOf(corpus, systems, count, make, questionnaire = asking(question('q'))) {
    const dialogs = systems.flatMap((system) =>
      times(count, (n) => ({ id: `${system}${n}`, system, n, ...make(n, system) })),
    );
    const turnsOf = ({ good }) => [
      { speaker: 'user', text: 'When is the next bus?' },
      { speaker: 'system', text: good ? 'At noon.' : 'Sorry, I did not understand.' },
    ];
    await importDialogs(workspace, {
      corpus,
      dialogs: dialogs.map(({ n, good, ...dialog }) => ({ ...dialog, turns: turnsOf({ good }) })),
    });
    return {
      dialogs,
      rate: (part, ratingsOf = () => [{}], more = {}) =>
        importRatings(workspace, {
          corpus,
          questionnaire,
          ...more,
          ratings: part.flatMap((dialog) =>
            ratingsOf(dialog).map((rating) => ({
              dialogId: dialog.id,
              question: 'q',
              value: dialog.good ? 5 : 1,
              ...rating,
            })),
          ),
        }),
      score: (more = {}) => scoreSystems(workspace, { corpus, ...more }),
    };
  }
  const sample = (dialogs, size) => seededRandom(1).sample(dialogs, size);

  test('the number of raters does not move a share', async () => {
    const { dialogs, rate, score } = await corpusOf('raters', ['1', '2', '3'], 90, () => ({}));
    const answers = [4, 3, 3];
    await rate(dialogs, ({ n, system }) =>
      times(Number(system), (rater) => ({ value: answers[(n + rater) % 3] })),
    );
    for (const { goodShare } of (await score()).systems)
      expect(goodShare.estimate).toBeCloseTo(1 / 3);
  });

  test('rating every dialog leaves doubt', async () => {
    const { dialogs, rate, score } = await corpusOf('all', ['a', 'b'], 50, (n, system) => ({
      good: n < (system === 'a' ? 22 : 21),
    }));
    await rate(dialogs);
    expect((await score({ candidate: 'b', baseline: 'a' })).release.outcome).toBe('undecided');
    const one = await corpusOf('one', ['a'], 1, () => ({ good: true }));
    await one.rate(one.dialogs);
    expect((await one.score({ atLeast: 0.99 })).release.outcome).toBe('undecided');
  });

  test('dialogs of one user count for less, and a shared task sharpens a comparison', async () => {
    const widths = async (corpus, make) => {
      const { dialogs, rate, score } = await corpusOf(corpus, ['a', 'b'], 100, (n, system) => ({
        good: n < 50 !== (n % 10 === (system === 'a' ? 0 : 5)),
        ...make(n, system),
      }));
      await rate(dialogs);
      const { systems, differences } = await score();
      return { own: widthOf(systems[0].goodShare), gap: widthOf(differences[0].goodShare) };
    };
    const plain = await widths('plain', () => ({}));
    const users = await widths('users', (n, system) => ({ user: system + Math.floor(n / 10) }));
    const tasks = await widths('tasks', (n) => ({ meta: { task_id: n } }));
    expect(users.own).toBeGreaterThan(2 * plain.own);
    expect(tasks.own).toBeCloseTo(plain.own, 6);
    expect(tasks.gap).toBeLessThan(0.7 * plain.gap);
    expect(await widths('anonymous', () => ({ user: 'anonymous' }))).toEqual(plain);
  });

  test('a draw takes the same tasks of each system, and a HIT keeps them together', async () => {
    await corpusOf('paired', ['a', 'b'], 200, (n) => ({ task: `t${n}` }));
    const plan = { corpus: 'paired', questionnaire: asking(question('q')), sample: 40 };
    const { hits } = await planBatch(workspace, plan);
    const { rows } = await sql`select id, task from dialogs`.execute(workspace.db);
    const taskOf = new Map(rows.map(({ id, task }) => [id, task]));
    expect(hits.flat()).toHaveLength(40);
    for (const hit of hits) {
      expect(new Set(hit.map(({ dialogId }) => taskOf.get(dialogId))).size).toBe(hit.length / 2);
    }
  });

  test('a harsh rater names no winner, and is corrected for once dialogs are shared', async () => {
    const { dialogs, rate, score } = await corpusOf('harsh', ['a', 'b'], 200, () => ({}));
    const by =
      (raterId, bar) =>
      ({ n }) => [{ raterId, value: n % 10 < bar ? 4 : 3 }];
    const [ofA, ofB] = [dialogs.slice(0, 200), dialogs.slice(200)];
    await rate(ofA, by('lenient', 7));
    await rate(ofB, by('harsh', 3));
    const apart = await score({ candidate: 'a', baseline: 'b' });
    expect(apart.release.outcome).toBe('undecided');
    expect(apart.notes.join()).toContain('harsher rater cannot be told from a worse system');
    expect(apart.ranking.map(({ rank }) => rank)).toEqual(times(2, () => ({ low: 1, high: 2 })));

    await rate(ofA.slice(0, 40), by('harsh', 3), { handPicked: true });
    const { goodShare } = (await score()).differences[0];
    expect(Math.abs(goodShare.estimate)).toBeLessThan(0.05);
    expect(covers(goodShare, 0)).toBe(true);
  });

  test.each(['of all', 'of the rest', 'that repeats them'])(
    'complaints that came first do not bias a sample %s',
    async (how) => {
      const { dialogs, rate, score } = await corpusOf(`picked ${how}`, ['a'], 1000, (n) => ({
        good: n % 5 < 3,
      }));
      const complaints = dialogs.filter(({ n }) => n % 5 === 4);
      const rest = sample(
        dialogs.filter(({ n }) => n % 5 !== 4),
        300,
      );
      await rate(complaints, undefined, { handPicked: true });
      await rate(
        { 'of all': sample(dialogs, 300), 'of the rest': rest }[how] ?? [...complaints, ...rest],
      );
      const { goodShare } = (await score()).overall;
      expect(covers(goodShare, 0.6)).toBe(true);
      expect(widthOf(goodShare)).toBeLessThan(0.13);
    },
  );

  test.each([
    ['place in the logs', (n) => n < 300, () => ({})],
    ['time', (n) => n % 2 === 0, (n) => ({ startedAt: `2026-03-${10 + (n % 2) * 7}T12:00:00Z` })],
    ['"week"', (n) => n % 2 === 0, (n) => ({ meta: { week: 1 + (n % 2) } })],
  ])(
    'ratings of one part, by its %s, give no interval for the rest',
    async (name, isEarly, make) => {
      const { dialogs, rate, score } = await corpusOf(`uneven ${name}`, ['a'], 600, (n) => ({
        good: n % 7 < (isEarly(n) ? 6 : 2),
        ...make(n),
      }));
      await rate(
        sample(
          dialogs.filter(({ n }) => isEarly(n)),
          120,
        ),
      );
      const { overall, notes, slices } = await score({ by: name === '"week"' ? ['week'] : [] });
      expect(overall).toMatchObject({ basis: 'partial', unreached: 300, goodShare: { low: null } });
      expect(notes[0]).toContain(`not a random sample, going by their ${name}`);
      expect(slices.map(({ basis }) => basis)).toEqual(name === '"week"' ? ['sample', 'none'] : []);
    },
  );

  test('a small sample of one small kind of dialog gives no interval', async () => {
    const make = (n) => ({ good: n % 2 === 0, meta: { line: n % 7 < 2 ? 'a' : 'b' } });
    const { dialogs, rate, score } = await corpusOf('one line', ['a'], 56, make);
    await rate(dialogs.filter(({ n, meta }) => n > 0 && meta.line === 'a'));
    expect((await score()).overall).toMatchObject({ basis: 'partial', unreached: 40 });
  });

  test('ratings of mostly bad dialogs give no interval, once a model can tell', async () => {
    const { dialogs, rate, score } = await corpusOf('mostly bad', ['a'], 600, (n) => ({
      good: n % 5 < 4,
    }));
    await rate(dialogs.filter(({ n }) => n % 10 === 4 || n % 40 === 0));
    await validateLabels(workspace, { corpus: 'mostly bad' });
    await autolabel(workspace, { corpus: 'mostly bad' });
    expect((await score()).overall).toMatchObject({ basis: 'partial', goodShare: { low: null } });
  });

  test('failures that are rated fast flatter no system, under any time rule', async () => {
    const { dialogs, rate, score } = await corpusOf('fast', ['a', 'b'], 200, (n, system) => ({
      good: n % 10 < (system === 'a' ? 5 : 7),
    }));
    await rate(dialogs, ({ system, good }) => [{ workSeconds: system === 'a' && !good ? 6 : 30 }]);
    expect((await score()).ranking[0]).toEqual({ system: 'b', rank: { low: 1, high: 1 } });
    await validateLabels(workspace, { corpus: 'fast', rules: { workTime: { minSeconds: 10 } } });
    const { systems, ranking } = await score();
    expect(systems[0]).toMatchObject({ rated: 100, goodShare: { estimate: expect.closeTo(0.5) } });
    expect(ranking[0]).toEqual({ system: 'b', rank: { low: 1, high: 2 } });
  });

  test('ratings of turns in another corpus do not stop a model', async () => {
    const ofTurns = asking(question('of-turn', { about: 'turn', goodFrom: 4 }));
    const make = (n) => ({ good: n % 2 === 0 });
    const turns = await corpusOf('turns', ['a'], 4, make, { ...ofTurns, id: 'turns' });
    await turns.rate(turns.dialogs, () => [{ question: 'of-turn', turn: 2 }]);
    const { dialogs, rate } = await corpusOf('whole', ['a'], 60, make);
    await rate(dialogs.slice(0, 40));
    await validateLabels(workspace, { corpus: 'whole' });
    const { labels } = await autolabel(workspace, { corpus: 'whole' });
    expect(labels.human).toBe(40);
  });

  test('where lower is better, the system with the lower ratings wins', async () => {
    const grades = asking(question('q', { goodUpTo: 2 }));
    const make = (n, system) => ({ good: n % 10 < (system === 'a' ? 3 : 8) });
    const { dialogs, rate, score } = await corpusOf('grades', ['a', 'b'], 150, make, grades);
    await rate(sample(dialogs, 120), ({ good }) => [{ value: good ? 1 : 5 }]);
    await validateLabels(workspace, { corpus: 'grades' });
    await autolabel(workspace, { corpus: 'grades' });
    const { ranking, systems } = await score();
    expect(ranking[0]).toEqual({ system: 'b', rank: { low: 1, high: 1 } });
    expect(covers(systems[1].meanRating, 1.8)).toBe(true);
    const { rows } = await sql`
      select label, round(avg(value))::integer as value from reports.dialogs
      where corpus = 'grades' and source = 'model' group by 1 order by 1`.execute(workspace.db);
    expect(rows).toEqual([
      { label: 'bad', value: 5 },
      { label: 'good', value: 1 },
    ]);
  });

  test('where lower is better, the highest ratings are the worst dialogs', async () => {
    const grades = asking(question('q', { goodUpTo: 2 }));
    const { dialogs, rate } = await corpusOf('worst', ['a'], 50, () => ({}), grades);
    await rate(dialogs, ({ n }) => [{ value: 1 + (n % 5) }]);
    await validateLabels(workspace, { corpus: 'worst', aggregator: 'mean' });
    const worst = await worstDialogs(
      workspace,
      await resolveScope(workspace, { corpus: 'worst' }),
      {},
    );
    expect(worst.map(({ ratings }) => ratings)).toEqual(times(10, () => [5]));
  });

  test('a release check takes in ratings that came after the last validation', async () => {
    const { dialogs, rate, score } = await corpusOf('newer', ['a'], 400, (n) => ({
      good: n % 8 === 0,
    }));
    await rate(dialogs.filter(({ good }) => good));
    expect((await score({ atLeast: 0.8 })).release.outcome).toBe('pass');
    await rate(dialogs.filter(({ good }) => !good));
    expect((await score({ atLeast: 0.8 })).release.outcome).toBe('fail');
  });

  test('every question is scored from one sample, whichever is the target', async () => {
    const [q, tone] = [question('q'), question('tone')];
    const make = (n, system) => ({ good: n % 10 < (system === 'a' ? 3 : 8) });
    const { dialogs, rate, score } = await corpusOf('both', ['a', 'b'], 200, make, asking(q, tone));
    await rate(sample(dialogs, 160), ({ good }) => [{}, { question: 'tone', value: good ? 2 : 4 }]);
    const first = await score({ atLeast: { q: 0.1, tone: 0.5 } });
    expect(first.questions.map(({ id, ranking }) => [id, ranking[0].system])).toEqual([
      ['q', 'b'],
      ['tone', 'a'],
    ]);
    expect(first.release.conditions.map(({ outcome }) => outcome).join()).toBe(
      'pass,pass,pass,fail',
    );
    const { rows } = await sql`
      select question, rank_low from reports.question_scores
      where corpus = 'both' and system = 'a' order by 1`.execute(workspace.db);
    expect(rows.map(({ rankLow }) => rankLow)).toEqual([2, 1]);

    const { systems } = first.questions[1];
    expect((await score({ question: 'tone' })).systems).toEqual(systems);
    expect((await score({ questionnaire: asking(tone, q) })).systems).toEqual(systems);
  });
});
