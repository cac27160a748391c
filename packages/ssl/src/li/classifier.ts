import { DialometerError } from '@dialometer/core/error';
import { seededRandom } from '@dialometer/core/random';
import type { Learner } from '../learner.ts';
import type { Matrix } from '../numerics/linear-algebra.ts';
import { logit, sigmoid } from '../numerics/log-odds.ts';
import { applyScaling, fitScaling, type Scaling } from '../numerics/scaling.ts';
import { liFeatures } from './features.ts';

/** A training set as complete matrices of features in [0, 1]. */
export interface Problem {
  readonly labelled: Matrix;
  /** One entry for each labelled row. Both classes occur. */
  readonly good: readonly boolean[];
  /** What a labelled row counts for against a ridge: 1, unless some of the labels are guesses. */
  readonly weight: number;
  /** In random order, so that its first rows are a fair sample. */
  readonly unlabelled: Matrix;
  /** The name of the feature in each column. */
  readonly features: readonly string[];
}

/** A method on matrices. The semi-supervised ones are built from supervised ones. */
export interface Classifier<Model = unknown> {
  /** `start` is a model of nearly the same problem, from which a search may begin. */
  fit(problem: Problem, start?: Model): Model;
  /** Log-odds of good, which keep their order where probabilities would round to 1. */
  logOdds(model: Model, rows: Matrix): Float64Array;
}

export interface LiModel<Model = unknown> {
  readonly scaling: Scaling;
  readonly classifier: Model;
}

/** About the size of Li's corpus. More would add time, and nothing to a model of ten features. */
const MAX_UNLABELLED = 5000;

/** Makes a learner of a classifier, on Li's features. */
export function liLearner<Model>(
  name: string,
  classifier: Classifier<Model>,
): Learner<LiModel<Model>> {
  return {
    name,
    features: liFeatures,
    fit({ labelled, unlabelled, seed }) {
      const good = labelled.map((example) => example.good);
      if (!good.includes(true) || !good.includes(false)) {
        throw new DialometerError('not-ready', `${name} needs both good and bad dialogs`, {
          remedy: 'Get more dialogs rated, until there is at least one of each.',
        });
      }
      const sample = seededRandom(seed).sample(unlabelled, MAX_UNLABELLED);
      const scaling = fitScaling([...labelled, ...sample]);
      const problem = {
        labelled: applyScaling(scaling, labelled),
        good,
        weight: 1,
        unlabelled: applyScaling(scaling, sample),
        features: scaling.map(({ source }) => liFeatures.columns[source]!),
      };
      return { scaling, classifier: classifier.fit(problem) };
    },
    predict(model, examples) {
      const rows = applyScaling(model.scaling, examples);
      return { pGood: classifier.logOdds(model.classifier, rows).map(sigmoid) };
    },
  };
}

export function goodShare(good: readonly boolean[]): number {
  return good.filter(Boolean).length / good.length;
}

/** Li's baseline. Its probability is the labelled share of good dialogs, but never under a half. */
export const allGood: Classifier<{ readonly pGood: number }> = {
  fit: ({ good }) => ({ pGood: Math.max(goodShare(good), 0.5) }),
  logOdds: ({ pGood }, { rows }) => new Float64Array(rows).fill(logit(pGood)),
};
