import { type Random, seededRandom } from '@dialometer/core/random';
import type { LabelledExample, Learner, Predictions, TrainingSet } from '../learner.ts';
import { asIfUnrated } from './label-draw.ts';

/** Trains on some of the labels of one training set. Returns what it predicts for the others. */
export type HoldOut = (kept: readonly number[], hidden: readonly number[]) => Predictions;

/** `fit`, with the work that needs no labels done once where the learner allows. */
export function preparedFit<Model>(learner: Learner<Model>, set: TrainingSet) {
  const { labelled, unlabelled, ...context } = set;
  const prepared = learner.prepare?.([...asIfUnrated(set), ...unlabelled], context);
  return prepared ?? ((division: TrainingSet) => learner.fit(division));
}

export function holdOut<Model>(
  learner: Learner<Model>,
  set: TrainingSet,
  fit = preparedFit(learner, set),
): HoldOut {
  const unrated = asIfUnrated(set);
  return (kept, hidden) => {
    const labelled = kept.map((position) => set.labelled[position]!);
    const examples = hidden.map((position) => unrated[position]!);
    const goods = labelled.filter(({ good }) => good).length;
    const oneClass = goods === 0 || goods === labelled.length;
    if (learner.learnsFromOneClass ? labelled.length === 0 : oneClass) {
      return { pGood: new Float64Array(hidden.length).fill((goods + 1) / (labelled.length + 2)) };
    }
    const model = fit({ ...set, labelled, unlabelled: set.unlabelled.concat(examples) });
    return learner.predict(model, examples);
  };
}

/**
 * Deals the labels into folds that have the same mix of classes, systems and ratings. In folds made
 * by chance, holding out good dialogs leaves fewer to train on, so that predictions would
 * correlate negatively with the labels that they are compared with.
 */
export function balancedFolds(
  labelled: readonly LabelledExample[],
  count: number,
  random: Random,
): number[][] {
  const order = random.shuffle([...labelled.keys()]).sort((first, second) => {
    const [a, b] = [labelled[first]!, labelled[second]!];
    const bySystem = Number(a.system > b.system) - Number(a.system < b.system);
    return Number(a.good) - Number(b.good) || bySystem || a.rating - b.rating;
  });
  const folds = Array.from({ length: Math.min(count, order.length) }, (): number[] => []);
  for (let start = 0; start < order.length; start += folds.length) {
    // A new order for each round, or the first fold would always get the lowest rating.
    for (const [offset, fold] of random.shuffle(folds).entries()) {
      if (start + offset < order.length) fold.push(order[start + offset]!);
    }
  }
  return folds;
}

/** With many labels, a fifth of them is not missed. */
function foldCount(labels: number): number {
  return labels > 200 ? 5 : 10;
}

/** For each labelled example, the prediction of a model that did not see its label. */
export function outOfFold(set: TrainingSet, predict: HoldOut): Predictions {
  const { labelled, seed } = set;
  const folds = balancedFolds(labelled, foldCount(labelled.length), seededRandom(seed));
  const pGood = new Float64Array(labelled.length);
  let rating: Float64Array | undefined = new Float64Array(labelled.length);
  for (const fold of folds) {
    const predicted = predict(folds.filter((other) => other !== fold).flat(), fold);
    if (!predicted.rating) rating = undefined;
    for (const [index, position] of fold.entries()) {
      pGood[position] = predicted.pGood[index]!;
      if (rating) rating[position] = predicted.rating![index]!;
    }
  }
  return { pGood, rating };
}
