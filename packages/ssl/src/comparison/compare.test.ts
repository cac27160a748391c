import { expect, it } from 'vitest';
import type { LabelledExample, Learner, TrainingSet } from '../learner.ts';
import { learnerNamed } from '../learners.ts';
import { liFeatures } from '../li/features.ts';
import { compare } from './compare.ts';
import { labelCounts } from './label-counts.ts';
import { outsideScoreContenders } from './score-contenders.ts';

/** 65 of 100 are good. Their first feature says so, and their score says the opposite. */
const labelled: LabelledExample[] = Array.from({ length: 100 }, (_, row) => ({
  values: Float32Array.of(row),
  scores: Float32Array.of(-row),
  system: 'a',
  good: row >= 35,
  rating: row,
}));
const set = { labelled, unlabelled: [], scale: { min: 0, max: 99, threshold: 35 }, seed: 1 };

function spy(name: string) {
  const seen = { sets: [] as TrainingSet[], unlabelled: [] as object[] };
  const learner: Learner = {
    name,
    features: liFeatures,
    prepare(examples) {
      seen.unlabelled.push(...examples);
      return learner.fit;
    },
    fit(division) {
      seen.sets.push(division);
      seen.unlabelled.push(...division.unlabelled);
    },
    predict(_, examples) {
      seen.unlabelled.push(...examples);
      return { pGood: new Float64Array(examples.length) };
    },
  };
  return { learner, set, seen };
}

it('gives every method the same stratified draws, and none a hidden label', () => {
  const [first, second] = [spy('first'), spy('second')];
  compare([first, second], { labels: [14], repeats: 3, seed: 1 });
  expect(first.seen.sets).toEqual(second.seen.sets);
  const draws = first.seen.sets.map((division) => division.labelled);
  expect(draws.map((draw) => [draw.length, draw.filter(({ good }) => good).length])).toEqual([
    [14, 9],
    [14, 9],
    [14, 9],
  ]);
  expect(draws[0]).not.toEqual(draws[1]);
  expect(first.seen.unlabelled).toHaveLength(100 + 3 * 2 * 86);
  expect(first.seen.unlabelled.some((example) => 'good' in example || 'rating' in example)).toBe(
    false,
  );
});

it('scores on the hidden dialogs, and tests each method against its base', () => {
  const base = 'all-good';
  const learners = [learnerNamed(base), learnerNamed('svm')];
  const contenders = learners.map((learner) => ({
    learner,
    set: { ...set, scoreNames: ['judge'] },
    base,
  }));
  contenders.push(...outsideScoreContenders(contenders[0], base));
  const [allGood, svm, judge] = compare(contenders, { rates: [0.2], repeats: 5, seed: 1 });
  expect(allGood).toMatchObject({ labels: 20, precision: 0.65, recall: 1, auc: 0.5, versus: null });
  expect(svm).toMatchObject({ auc: 1, standardErrors: { auc: 0 } });
  expect(svm!.versus!.accuracy!.difference).toBeCloseTo(svm!.accuracy! - 0.65, 12);
  expect(svm!.versus!.accuracy!.p).toBeLessThan(0.01);
  expect(judge).toMatchObject({ method: 'score:judge', auc: 0 });
});

it.each([
  [false, 0],
  [true, 1],
])(
  'measures a judge and its base on the dialogs that it scored (lower is better: %s)',
  (lowerIsBetter, auc) => {
    // Among every fifth dialog, the feature points the wrong way.
    const partly = labelled.map((example, row) =>
      row % 5
        ? { ...example, scores: Float32Array.of(Number.NaN, Number.NaN) }
        : {
            ...example,
            values: Float32Array.of(100 - row),
            scores: Float32Array.of(-row, Number.NaN),
          },
    );
    const scoreNames = ['judge:errors', 'empty'];
    const svm = {
      learner: learnerNamed('svm'),
      set: { ...set, labelled: partly, scoreNames, question: 'errors', lowerIsBetter },
    };
    const contenders = [svm, ...outsideScoreContenders(svm, 'svm')];
    const [base, judge, empty] = compare(contenders, { labels: [40], repeats: 5, seed: 1 });
    expect(base).toMatchObject({ dialogs: 100, auc: expect.toSatisfy((area) => area > 0.7) });
    expect(judge).toMatchObject({ dialogs: 20, auc });
    if (lowerIsBetter) expect(judge.accuracy).toBe(1);
    expect(judge.versus.auc?.difference ?? auc).toBe(auc);
    expect(empty).toMatchObject({ dialogs: 0, auc: null, accuracy: null });
  },
);

it('skips label counts that leave too little to test on, and refuses if all do', () => {
  const good = labelled.map((example) => example.good);
  const warnings: string[] = [];
  const reporter = { progress() {}, warn: (message: string) => void warnings.push(message) };
  const sizes = { labels: [150, 90, 91, 29], rates: [0.003, 0.29] };
  expect(labelCounts(sizes, good, reporter)).toEqual([2, 29, 90]);
  expect(warnings).toEqual([expect.stringContaining('91 or 150 of 100 labels')]);
  expect(() => labelCounts({ labels: [100] }, good, reporter)).toThrow('too few to test on');
  expect(() => labelCounts({ rates: [1] }, good, reporter)).toThrow('1 is no size');
  expect(() => labelCounts({}, good.slice(34), reporter)).toThrow('65 good and 1 bad');
});
