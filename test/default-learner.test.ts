import type { Dialog } from '@dialometer/core/dialog';
import { seededRandom } from '@dialometer/core/random';
import { valueOrNull } from '@dialometer/core/statistic';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { defaultLearner as learner } from '@dialometer/ssl/default-learner';
import { calibrationBins, calibrationError } from '@dialometer/ssl/evaluation/calibration';
import { holdOut, outOfFold } from '@dialometer/ssl/evaluation/cross-validation';
import { withoutLabel } from '@dialometer/ssl/evaluation/label-draw';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import { supervisedBaseline, trainRun } from '@dialometer/ssl/evaluation/train-run';
import type { LabelledExample, Learner, TrainingSet } from '@dialometer/ssl/learner';
import { priorInformedLearner } from '@dialometer/ssl/prior-informed/learner';
import { priorOf } from '@dialometer/ssl/prior-informed/prior';
import { mean } from '@dialometer/stats/mean';
import { describe, expect, it } from 'vitest';
import shipped from '../packages/ssl/src/prior-informed/shipped-experts.json' with { type: 'json' };

const scale = { min: 1, max: 5, levels: [1, 2, 3, 4, 5], threshold: 3.5 };
const calls = [...simulatedDialogs({ count: 800, seed: 1 })];

function exampleOf(dialog: Dialog, rating: number): LabelledExample {
  const { system = 'default', user } = dialog;
  return { ...learner.features.extract(dialog), system, user, rating, good: rating >= 4 };
}

const corpus = calls.map(({ dialog, trueRating }) => exampleOf(dialog, trueRating));

function rated(ratingOf: (example: LabelledExample, row: number) => number, examples = corpus) {
  return examples.map((example, row) => {
    const rating = ratingOf(example, row);
    return { ...example, rating, good: rating >= 4 };
  });
}

/** Ratings that have nothing to do with the calls. */
function atRandom(seed: number) {
  const random = seededRandom(seed);
  return rated(() => 1 + random.below(5));
}

function division(examples: LabelledExample[], labels: number, more?: Partial<TrainingSet>) {
  const unlabelled = examples.slice(labels).map(withoutLabel);
  return { labelled: examples.slice(0, labels), unlabelled, scale, seed: 1, ...more };
}

/** Trains on the first examples and tests on the others. */
function trial(examples: LabelledExample[], labels: number, more?: Partial<TrainingSet>) {
  const set = division(examples, labels, more);
  const model = learner.fit(set);
  const { pGood, rating } = learner.predict(model, set.unlabelled);
  const good = examples.slice(labels).map((example) => example.good);
  return { model, pGood, rating: rating!, good, auc: valueOrNull(auc(pGood, good))! };
}

describe('the default learner', () => {
  it('ships experts that were fitted on the current signals', () => {
    expect(shipped.version).toBe(learner.features.version);
    for (const { within } of shipped.experts) {
      expect(within).toHaveLength(learner.features.columns.length);
    }
  });

  it('refuses an expert that was fitted on other signals', () => {
    const [expert] = shipped.experts;
    const outdated = { ...expert, within: expert.within.slice(0, 84) };
    expect(() => priorInformedLearner([outdated])).toThrow('another release');
  });

  it('expects little of its experts in a kind of corpus that none of them saw', () => {
    const expected = (examples: LabelledExample[]) =>
      priorOf(examples, [], 0, shipped.experts).correlation;
    const verbose = calls.slice(0, 50).map(({ dialog, trueRating }) => {
      const turns = dialog.turns.map((turn) => ({ ...turn, text: `${turn.text} `.repeat(60) }));
      return exampleOf({ ...dialog, turns }, trueRating);
    });
    expect(expected(corpus)).toBeGreaterThan(0.25);
    expect(expected(verbose)).toBeLessThan(0.15);
  });

  it('ranks calls of a new domain from two labels', () => {
    expect(trial(corpus, 2).auc).toBeGreaterThan(0.85);
  });

  it.each([150, 400])('predicts calibrated probabilities and ratings from %i labels', (labels) => {
    const { pGood, rating, good } = trial(corpus, labels);
    expect(calibrationError(calibrationBins(pGood, good, 10))).toBeLessThan(0.06);
    const errors = corpus.slice(labels).map((call, row) => Math.abs(call.rating - rating[row]!));
    expect(mean(errors)).toBeLessThan(0.5);
  });

  it('lets the labels overrule the experts', () => {
    expect(
      trial(
        rated(({ rating }) => 6 - rating),
        100,
      ).auc,
    ).toBeGreaterThan(0.85);
  });

  it('finds one telling word in an unknown language', () => {
    const examples = atRandom(1).map(({ rating, good }, row) => {
      const { dialog } = calls[row]!;
      const extra = { speaker: 'system' as const, text: good ? 'valmis' : 'virhe' };
      return exampleOf({ ...dialog, turns: [extra, ...dialog.turns] }, rating);
    });
    expect(trial(examples, 60).auc).toBeGreaterThan(0.97);
  });

  it.each([1, -1])('uses an imported score that points in direction %i', (direction) => {
    const random = seededRandom(2);
    const examples = atRandom(2).map((example, row) => {
      const score = row % 20 ? direction * example.rating + 0.5 * random.normal() : Number.NaN;
      return { ...example, scores: Float32Array.of(score) };
    });
    expect(trial(examples, 30, { scoreNames: ['judge'] }).auc).toBeGreaterThan(0.9);
  });

  it('learns from another rated corpus of the same kind', () => {
    const reversed = rated(({ rating }) => 6 - rating);
    const own = reversed.slice(0, 400);
    const otherCorpora = [{ name: 'last month', scale, examples: reversed.slice(400) }];
    expect(trial(own, 4, { otherCorpora }).auc).toBeGreaterThan(trial(own, 4).auc + 0.1);
  });

  it("takes each outside rater's own level out of the labels", () => {
    const levels = [-2, 0, 2];
    const biased = corpus.map((example, row) => {
      const rating = example.rating + (row < 30 ? levels[row % 3]! : 0);
      return { ...example, rating };
    });
    const named = biased.map((example, row) => ({ ...example, rater: `r${row % 3}` }));
    const error = ({ rating }: ReturnType<typeof trial>) =>
      mean(corpus.slice(30).map((call, row) => (call.rating - rating[row]!) ** 2));
    expect(error(trial(named, 30))).toBeLessThan(error(trial(biased, 30)));
  });

  it('does not take hand-picked labels for a fair sample', () => {
    const { pGood } = trial(corpus, 2);
    const rest = corpus.slice(2);
    const middle = pGood.toSorted()[pGood.length / 2]!;
    const doubtful = rest.filter((_, row) => pGood[row]! < middle).slice(0, 100);
    const result = trial([...doubtful, ...corpus], 100);
    const share = (examples: LabelledExample[]) => mean(examples.map(({ good }) => Number(good)));
    expect(share(corpus) - share(doubtful)).toBeGreaterThan(0.25);
    expect(Math.abs(mean([...result.pGood]) - share(corpus))).toBeLessThan(0.1);
  });

  it.each<[string, LabelledExample[], number]>([
    ['one label', corpus, 1],
    ['good labels only', corpus.filter(({ good }) => good), 20],
    ['one rating throughout', rated(() => 5), 300],
    ['empty dialogs', [1, 5, 2, 4].map((rating) => exampleOf({ id: 'd', turns: [] }, rating)), 2],
    ['identical dialogs', [1, 5, 2, 4].map((rating) => exampleOf(calls[0]!.dialog, rating)), 2],
  ])('gives a storable model and proper probabilities for %s', (_, examples, labels) => {
    const { model, pGood, rating } = trial(examples, labels);
    expect(pGood.every((value) => value > 0 && value < 1)).toBe(true);
    expect(rating.every((value) => value >= 1 && value <= 5)).toBe(true);
    const stored = JSON.parse(JSON.stringify(model));
    expect(learner.predict(stored, examples.slice(labels)).pGood).toEqual(pGood);
  });

  it('labels a new system with a stored model, which holds no user ids', () => {
    const { model } = trial(corpus.slice(0, 400), 100);
    const fresh = corpus.slice(400).map((example) => ({ ...example, system: '__proto__' }));
    const { pGood } = learner.predict(model, fresh);
    expect(
      valueOrNull(
        auc(
          pGood,
          fresh.map(({ good }) => good),
        ),
      ),
    ).toBeGreaterThan(0.9);
    expect(learner.predict(model, [fresh[7]!]).pGood[0]).toBe(pGood[7]);
    expect(JSON.stringify(model)).not.toContain('caller-');
  });

  it('explains the worst call by what went wrong in it', () => {
    const { model, pGood } = trial(corpus, 100);
    const worst = corpus[100 + pGood.indexOf(Math.min(...pGood))]!;
    const reasons = learner.explain!(model, [worst])[0]!.filter(({ context }) => !context);
    const effects = reasons.map(({ effect }) => effect);
    expect(effects).toHaveLength(3);
    expect(effects).toEqual(effects.toSorted((a, b) => a - b));
    expect(effects[2]).toBeLessThan(0);
  });
});

describe('out-of-fold predictions', () => {
  it('never come from a model that saw the label', () => {
    const memoriser: Learner<Float32Array[]> = {
      name: 'memoriser',
      features: learner.features,
      fit({ labelled, unlabelled }) {
        expect(unlabelled.some((example) => 'good' in example)).toBe(false);
        return labelled.map(({ values }) => values);
      },
      predict: (seen, examples) => ({
        pGood: Float64Array.from(examples, ({ values }) => (seen.includes(values) ? 1 : 0.25)),
      }),
    };
    const set = division(corpus, 47);
    expect(outOfFold(set, holdOut(memoriser, set)).pGood).toEqual(new Float64Array(47).fill(0.25));
  });

  it('correlate neither way with labels that are pure chance', () => {
    const areas = Array.from({ length: 30 }, (_, seed) => {
      const set = division(atRandom(seed).slice(5 * seed, 5 * seed + 100), 40);
      const good = set.labelled.map((example) => example.good);
      return valueOrNull(auc(outOfFold(set, holdOut(learner, set)).pGood, good))!;
    });
    expect(Math.abs(mean(areas) - 0.5)).toBeLessThan(0.05);
  });
});

describe('a run', () => {
  function run(examples: LabelledExample[], labels: number, method: Learner = learner) {
    const baselineRows = calls
      .slice(0, labels)
      .map(({ dialog }) => supervisedBaseline.features.extract(dialog));
    return trainRun(method, division(examples, labels), { baselineRows, targetAccuracy: 0.85 });
  }

  it('reports the quality that it then has on the other dialogs', () => {
    const { quality, abstention } = run(corpus, 150);
    const { low, high } = quality.aucInterval!;
    expect(trial(corpus, 150).auc).toBeGreaterThan(low);
    expect(trial(corpus, 150).auc).toBeLessThan(high);
    expect(quality.summary).toContain('beats the majority guess');
    expect(quality.calibration).toHaveLength(10);
    expect(quality.learningCurve.map(({ labels }) => labels)).toEqual([19, 38, 75, 150]);
    expect(abstention!.minConfidence).not.toBeNull();
  });

  it('says so when there is nothing to learn, and then labels nothing', () => {
    const { quality, abstention } = run(atRandom(3), 80);
    expect(quality.verdict).toBe('no-better-than-chance');
    expect(abstention!.minConfidence).toBeNull();
  });

  it.each([1, 2, 14])('says that %i labels are too few to tell', (labels) => {
    const { quality, outOfFold } = run(corpus, labels);
    expect(quality.verdict).toBe('too-few-labels');
    expect(outOfFold.pGood.every(Number.isFinite)).toBe(true);
    expect(JSON.parse(JSON.stringify(quality))).toEqual(quality);
  });

  it('has no quality to report for a learner that needs no labels and gets none', () => {
    const { quality } = run(corpus, 0, { ...learner, prepare: undefined, fit: () => null });
    expect(quality).toMatchObject({ verdict: 'too-few-labels', model: { auc: null } });
  });
});
