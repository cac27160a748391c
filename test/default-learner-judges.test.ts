import type { Turn } from '@dialometer/core/dialog';
import { seededRandom } from '@dialometer/core/random';
import { valueOrNull } from '@dialometer/core/statistic';
import { defaultLearner as learner } from '@dialometer/ssl/default-learner';
import { holdOut, outOfFold } from '@dialometer/ssl/evaluation/cross-validation';
import { asIfUnrated, withoutLabel } from '@dialometer/ssl/evaluation/label-draw';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import { hasScore, type TrainingSet } from '@dialometer/ssl/learner';
import { mean } from '@dialometer/stats/mean';
import { describe, expect, it } from 'vitest';

// Simulated agents whose quality no expert can know. Half of it shows in the tools and the words of
// a dialog, and the other half only to people and to a judge.
const random = seededRandom(1);
const TOOLS = ['search', 'refund', 'rebook', 'notify', 'lookup', 'quote'];
const WORDS = Array.from({ length: 30 }, (_, index) => `topic${index}`);
const corpus = Array.from({ length: 900 }, (_, row) => {
  const tools = random.sample(TOOLS, 2);
  const words = random.sample(WORDS, 6);
  const turns: Turn[] = [
    { speaker: 'user', text: words.join(' ') },
    ...tools.map((name): Turn => ({ speaker: 'tool', text: '{}', tool: { name, phase: 'call' } })),
    { speaker: 'system', text: 'That is done.' },
  ];
  const dialog = { id: String(row), turns };
  const hardWords = words.filter((word) => WORDS.indexOf(word) < 10).length;
  const quality = 1.5 - 1.5 * Number(tools.includes('rebook')) - hardWords / 2 + random.normal();
  const rating = 3 + quality + 0.4 * random.normal();
  const label = { rating, good: rating >= 3 };
  const system = row % 2 ? 'a' : 'b';
  const answer = quality + 0.4 * random.normal();
  return { ...learner.features.extract(dialog), ...label, system, dialog, answer };
});
type Simulated = (typeof corpus)[number];

const scale = { min: -3, max: 9, threshold: 3 };
const judged = (scoresOf: (dialog: Simulated, row: number) => number[]) =>
  corpus.map((dialog, row) => ({ ...dialog, scores: Float32Array.from(scoresOf(dialog, row)) }));
const upTo = (count: number) => judged(({ answer }, row) => [row < count ? answer : Number.NaN]);

function setOf(examples: Simulated[], labels: number, more?: Partial<TrainingSet>): TrainingSet {
  return {
    labelled: examples.slice(0, labels),
    unlabelled: examples.slice(labels).map(withoutLabel),
    scale,
    seed: 1,
    question: 'solved',
    scoreNames: examples === corpus ? [] : ['judge:solved'],
    ...more,
  };
}

const areaOf = (scores: ArrayLike<number>, tested: Simulated[]) =>
  valueOrNull(
    auc(
      scores,
      tested.map(({ good }) => good),
    ),
  )!;

/** The AUC on the last 400 dialogs, of the model as it is stored. */
function trial(examples: Simulated[], labels: number, more?: Partial<TrainingSet>) {
  const model = JSON.parse(JSON.stringify(learner.fit(setOf(examples, labels, more))));
  const tested = examples.slice(500);
  return areaOf(learner.predict(model, tested.map(withoutLabel)).pGood, tested);
}

const judgeAlone = areaOf(
  corpus.slice(500).map(({ answer }) => answer),
  corpus.slice(500),
);

describe('a judge', () => {
  it('is trusted where the experts know nothing', () => {
    expect(trial(corpus, 2)).toBeLessThan(judgeAlone - 0.2);
    expect(trial(upTo(900), 14)).toBeGreaterThan(judgeAlone - 0.03);
  });

  it('teaches the model about the dialogs that it did not read', () => {
    expect(trial(upTo(300), 4)).toBeGreaterThan(trial(corpus, 4) + 0.08);
  });

  it('teaches from dialogs outside the unlabelled sample', () => {
    const examples = upTo(300);
    const [scored, unlabelled] = [examples.slice(14, 300), examples.slice(300)];
    const apart = { scored: scored.map(withoutLabel), unlabelled: unlabelled.map(withoutLabel) };
    expect(trial(examples, 14, apart)).toBeCloseTo(trial(examples, 14), 1.5);
  });

  it('leaves the chances of the dialogs that it did not read as they are on average', () => {
    const examples = upTo(900);
    const model = learner.fit(setOf(examples, 200));
    const read = learner.predict(model, examples).pGood;
    const unread = learner.predict(model, corpus).pGood;
    const unlikely = [...unread.keys()].filter((row) => unread[row]! < 0.3);
    expect(unlikely.length).toBeGreaterThan(100);
    expect(Math.abs(mean(unlikely.map((row) => read[row]! - unread[row]!)))).toBeLessThan(0.035);
  });

  it('costs next to nothing if it is random, and is turned round if it is inverted', () => {
    expect(
      trial(
        judged(() => [random.normal()]),
        50,
      ),
    ).toBeGreaterThan(trial(corpus, 50) - 0.02);
    expect(
      trial(
        judged(({ answer }) => [-answer]),
        50,
      ),
    ).toBeGreaterThan(judgeAlone - 0.03);
  });

  it('is read the right way round where lower is better', () => {
    const errors = judged(({ answer }) => [-answer]);
    expect(trial(errors, 2, { lowerIsBetter: true })).toBeGreaterThan(judgeAlone - 0.05);
  });

  it('is found by its name among other scores, and by the labels if it has none', () => {
    const examples = judged(({ answer }) => [random.normal(), answer, random.normal()]);
    const named = { scoreNames: ['judge:tone', 'Solved', 'cost'] };
    expect(trial(examples, 4, named)).toBeGreaterThan(judgeAlone - 0.04);
    expect(trial(examples, 30, { scoreNames: ['a', 'b', 'c'] })).toBeGreaterThan(judgeAlone - 0.03);
  });

  it('is not what a count of tokens is taken for', () => {
    const scoreNames = ['totalTokens', 'latency_ms', 'sentiment'];
    const examples = judged(({ answer }) => [answer, answer, answer]);
    const model = learner.fit(setOf(examples, 4, { scoreNames }));
    expect(model.students.map(({ position }) => scoreNames[position])).toEqual(['sentiment']);
  });

  it.each([
    ['read nothing', upTo(0)],
    ['read three dialogs', upTo(3)],
    ['always says the same', judged(() => [4])],
  ])('changes little if it %s', (_, examples) => {
    expect(trial(examples, 50)).toBeCloseTo(trial(corpus, 50), 1.7);
  });
});

describe('with a judge on every rated dialog and few others, held-out predictions', () => {
  const isJudged = (system: string, row: number) => row < 200 || (system === 'a' && row % 5 === 0);
  const examples = judged(({ answer, system }, row) => [
    isJudged(system, row) ? answer : Number.NaN,
  ]);
  const set = setOf(examples, 200);

  it("see its scores as rarely as each system's unrated dialogs do", () => {
    const coverage = (name: string) =>
      mean(
        asIfUnrated(set)
          .filter(({ system }) => system === name)
          .map((one) => +hasScore(one, 0)),
      );
    expect(Math.abs(coverage('a') - 0.2)).toBeLessThan(0.1);
    expect(coverage('b')).toBe(0);
  });

  it('are as good as those of the unrated dialogs, and no better', () => {
    const heldOut = areaOf(outOfFold(set, holdOut(learner, set)).pGood, examples.slice(0, 200));
    expect(Math.abs(heldOut - trial(examples, 200))).toBeLessThan(0.06);
    expect(heldOut).toBeLessThan(judgeAlone - 0.08);
  });
});

describe("an agent's dialogs", () => {
  it('are explained by the tool that goes wrong, whose name the model does not hold', () => {
    const model = learner.fit(setOf(upTo(500), 100));
    const rebooked = corpus
      .slice(500)
      .filter(({ dialog }) => JSON.stringify(dialog).includes('rebook'));
    const dialogs = rebooked.map(({ dialog }) => dialog);
    const named = learner.explain!(model, rebooked, dialogs).filter((reasons) =>
      reasons.some(({ feature, effect }) => feature === 'system calls rebook' && effect < 0),
    );
    expect(named.length).toBeGreaterThan(0.9 * rebooked.length);
    expect(JSON.stringify(model)).not.toContain('rebook');
  });

  it('learn from the other trials of their task', () => {
    const byTask = corpus.map((dialog, row) => {
      const good = row % 20 < 10;
      return { ...dialog, task: `task ${row % 20}`, good, rating: good ? 5 : 1 };
    });
    expect(trial(byTask, 60, { scoreNames: [] })).toBeGreaterThan(0.95);
  });
});
