// The expected figures come from scikit-learn 1.9, NumPy and SciPy, on these same seeded rows.

import { seededRandom } from '@dialometer/core/random';
import { describe, expect, it } from 'vitest';
import { zeroMatrix } from '../numerics/linear-algebra.ts';
import { sigmoid, tempered } from '../numerics/log-odds.ts';
import type { Classifier, Problem } from './classifier.ts';
import { coTraining } from './co-training.ts';
import { expectationMaximisation } from './expectation-maximisation.ts';
import { knn } from './knn.ts';
import { labelSpreading } from './label-spreading.ts';
import { linearScores } from './linear-model.ts';
import { linearRegression } from './linear-regression.ts';
import { logisticRegression } from './logistic-regression.ts';
import { s3vm } from './s3vm.ts';
import { selfTraining } from './self-training.ts';
import { svm } from './svm.ts';

/** Rows of three features in [0, 1]. The first speaks for good, the second against, the third not. */
function simulate(count: number, seed: number) {
  const random = seededRandom(seed);
  const data = Float64Array.from({ length: 3 * count }, random.uniform);
  const good = Array.from(
    { length: count },
    (_, row) => data[3 * row]! - data[3 * row + 1]! + 0.25 * random.normal() > -0.1,
  );
  return { rows: { rows: count, columns: 3, data }, good };
}

const { rows: labelled, good } = simulate(30, 1);
const features = ['system_turns', 'barge_ins', 'help_requests'];
const problem: Problem = { labelled, good, weight: 1, unlabelled: simulate(60, 2).rows, features };
const labelsOnly: Problem = { ...problem, unlabelled: zeroMatrix(0, 3) };
const probes = simulate(4, 3).rows;

const near = (values: Iterable<number>, digits = 3) =>
  Array.from(values, (value) => expect.closeTo(value, digits));

function logOdds<Model>(classifier: Classifier<Model>, on = problem): number[] {
  return [...classifier.logOdds(classifier.fit(on), probes)];
}

describe('supervised methods', () => {
  it('fits the line of LinearRegression, and calls a dialog good from 0.5', () => {
    const line = linearScores(linearRegression.fit(problem), probes);
    expect([...line]).toEqual(near([0.5108, 0.7062, 0.2026, -0.0607]));
    expect(logOdds(linearRegression).map(Math.sign)).toEqual([1, 1, -1, -1]);
  });

  it('matches LogisticRegression(C=10)', () => {
    expect(logOdds(logisticRegression)).toEqual(near([-0.6688, 0.3168, -1.7905, -3.2544]));
  });

  it('matches LinearSVC(C=2)', () => {
    const margins = linearScores(svm.fit(problem), probes);
    expect([...margins]).toEqual(near([-0.1424, 0.291, -0.683, -1.3128]));
  });

  it('counts the votes of KNeighborsClassifier(9)', () => {
    const votes = logOdds(knn()).map((value) => 10 * sigmoid(value) - 0.5);
    expect(votes).toEqual(near([2, 3, 2, 1]));
  });

  it('chooses the smallest k that does best under LeaveOneOut', () => {
    expect(knn('cv').fit(problem).k).toBe(1);
    const noisy = simulate(60, 2);
    expect(knn('cv').fit({ ...problem, labelled: noisy.rows, good: noisy.good }).k).toBe(19);
  });
});

describe('semi-supervised methods', () => {
  // Its peer is LogisticRegression(C=10), with sample weights that always add up to 30.
  const inner = logisticRegression;

  // The objective has several minima. SciPy's line searches step over this one to its neighbours.
  it("finds the minimum of the S3VM objective that SciPy's trust-constr finds", () => {
    const margins = linearScores(s3vm.fit(problem), probes);
    expect([...margins]).toEqual(near([-0.0356, 0.8176, -1.7124, -2.1192]));
  });

  it("meets S3VM's balance constraint, with labels of -1 and +1", () => {
    const margins = linearScores(s3vm.fit(problem), problem.unlabelled);
    expect(margins.reduce((sum, margin) => sum + margin) / 60).toBeCloseTo((6 - 24) / 30, 9);
  });

  it("matches Li's Algorithm 1 around LogisticRegression", () => {
    const model = coTraining(inner, { positives: 2, negatives: 1, rounds: 3 }).fit(problem);
    expect(model.inner.weights).toEqual(near([3.9691, -5.8203, 1.3463], 2));
  });

  it('matches SelfTrainingClassifier(threshold=0.6)', () => {
    const model = selfTraining(inner).fit(problem);
    expect(model.inner.weights).toEqual(near([3.9248, -5.5233, -0.0436], 2));
  });

  it('matches EM around GaussianNB', () => {
    expect(logOdds(expectationMaximisation)).toEqual(
      near([-0.9486, -0.2945, -1.8034, -3.0274].map(tempered)),
    );
  });

  it('spreads labels as the closed form (1 - α)(I - αS)⁻¹Y does, and changes no given label', () => {
    const { votes } = labelSpreading().fit(problem);
    expect(votes.slice(30, 34)).toEqual(near([0.1587, 0.158, 0.2629, 0.3063]));
    expect(votes.slice(0, 30)).toEqual(good.map(Number));
  });

  it.each<[string, Classifier, Classifier]>([
    ['s3vm', s3vm, svm],
    ['co-training', coTraining(inner), inner],
    ['co-training around kNN', coTraining(knn()), knn()],
    ['self-training', selfTraining(inner), inner],
    ['label spreading', labelSpreading(), knn()],
  ])('reduces %s to its base without unlabelled dialogs', (_, method, base) => {
    expect(logOdds(method, labelsOnly)).toEqual(near(logOdds(base), 4));
    expect(logOdds(method)).not.toEqual(near(logOdds(base), 4));
  });

  it('reduces EM to GaussianNB without unlabelled dialogs', () => {
    const naiveBayes = [-0.9268, 0.1248, -1.9228, -3.5622];
    expect(logOdds(expectationMaximisation, labelsOnly)).toEqual(near(naiveBayes.map(tempered)));
  });

  it.each([{ rounds: 0 }, { minConfidence: 1 }])('stops co-training at %o', (stop) => {
    expect(logOdds(coTraining(inner, stop))).toEqual(near(logOdds(inner), 4));
  });

  it('uses only the features in the chosen views', () => {
    const views = [['system_turns'], ['help_requests']];
    expect(coTraining(inner, { views }).fit(problem).columns).toEqual([0, 2]);
  });

  it('lets no view teach that is blank for most dialogs', () => {
    const data = problem.unlabelled.data.map((value, at) => (at < 30 ? value : 0));
    const mostlyBlank = { ...problem, unlabelled: { ...problem.unlabelled, data } };
    expect(logOdds(coTraining(inner), mostlyBlank)).toEqual(near(logOdds(inner), 4));
  });
});
