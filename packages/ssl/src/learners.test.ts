import type { Dialog } from '@dialometer/core/dialog';
import { valueOrNull } from '@dialometer/core/statistic';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { mean } from '@dialometer/stats/mean';
import { describe, expect, it } from 'vitest';
import { withoutLabel } from './evaluation/label-draw.ts';
import { auc } from './evaluation/metrics.ts';
import type { Learner } from './learner.ts';
import { learnerNamed, METHODS } from './learners.ts';

const scale = { min: 1, max: 5, levels: [1, 2, 3, 4, 5], threshold: 3.5 };
const calls = [...simulatedDialogs({ count: 400, seed: 1 })];

const asLogged = (dialog: Dialog) => dialog;
const textOnly = ({ id, turns }: Dialog) => ({
  id,
  turns: turns.map(({ speaker, text }) => ({ speaker, text })),
});
const empty = ({ id }: Dialog) => ({ id, turns: [] });

function examplesFor({ features }: Learner, log: (dialog: Dialog) => Dialog = asLogged) {
  return calls.map(({ dialog, trueRating: rating }) => ({
    ...features.extract(log(dialog)),
    system: dialog.system,
    rating,
    good: rating >= 4,
  }));
}

describe.each(METHODS.map(({ name }) => name))('%s', (name) => {
  const learner = learnerNamed(name);

  it.each([asLogged, textOnly])('labels unseen dialogs from its stored model: %o', (log) => {
    const examples = examplesFor(learner, log);
    const unlabelled = examples.slice(60, 250).map(withoutLabel);
    const set = { labelled: examples.slice(0, 60), unlabelled, scale, seed: 1 };
    const model = learner.fit(set);
    expect(learner.fit(set)).toEqual(model);

    const unseen = examples.slice(250);
    const good = unseen.map((example) => example.good);
    const { pGood } = learner.predict(JSON.parse(JSON.stringify(model)), unseen.map(withoutLabel));
    expect(pGood).toEqual(learner.predict(model, unseen).pGood);
    expect(pGood[7]).toBe(learner.predict(model, [unseen[7]!]).pGood[0]);
    expect(Math.abs(mean([...pGood]) - mean(good.map(Number)))).toBeLessThan(0.15);
    if (name !== 'all-good') expect(valueOrNull(auc(pGood, good))).toBeGreaterThan(0.65);
  });

  it.each([asLogged, empty])('gives probabilities from one label of each class: %o', (log) => {
    const examples = examplesFor(learner, log).slice(0, 40);
    const labelled = [true, false].map((wanted) => examples.find(({ good }) => good === wanted)!);
    const { pGood } = learner.predict(
      learner.fit({ labelled, unlabelled: examples, scale, seed: 1 }),
      examples,
    );
    expect(pGood.every((p) => p > 0 && p < 1)).toBe(true);
  });
});

it('labels a corpus that has no labels from another, rated on another scale', () => {
  const learner = learnerNamed('mixture-of-experts');
  const examples = examplesFor(learner);
  const other = {
    name: 'other',
    scale: { min: 0, max: 100, threshold: 70 },
    examples: examples
      .slice(0, 200)
      .map((example) => ({ ...example, rating: 20 * example.rating })),
  };
  const set = { labelled: [], unlabelled: [], scale, seed: 1 };
  const own = examples.slice(200);
  const { pGood } = learner.predict(learner.fit({ ...set, otherCorpora: [other] }), own);
  expect(
    valueOrNull(
      auc(
        pGood,
        own.map(({ good }) => good),
      ),
    ),
  ).toBeGreaterThan(0.8);
  expect(() => learner.fit(set)).toThrow('no labelled dialogs');
});

it('says what is missing when the labels are of one class', () => {
  const learner = learnerNamed('s3vm');
  const labelled = examplesFor(learner).filter(({ good }) => good);
  expect(() => learner.fit({ labelled, unlabelled: [], scale, seed: 1 })).toThrow(
    'both good and bad',
  );
});

it.each([
  ['tsvm', {}, 'There is no method "tsvm"'],
  ['s3vm', { rounds: 3 }, 'rounds is no setting of s3vm'],
  ['co-training', { positives: -1 }, 'positives must be >= 0'],
  ['co-training', { views: [['system_turns'], ['mood']] }, '"mood", which is no feature'],
])('refuses %s with %o', (name, settings, message) => {
  expect(() => learnerNamed(name, settings)).toThrow(message);
});
