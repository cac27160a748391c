import {
  answersQuestion,
  type Example,
  type FeatureSet,
  hasScore,
  type Learner,
} from '../learner.ts';
import { goodShare } from '../li/classifier.ts';
import { type LinearModel, linearScores } from '../li/linear-model.ts';
import { fitLogistic } from '../li/logistic-regression.ts';
import { logit, sigmoid } from '../numerics/log-odds.ts';
import { applyScaling, fitScaling, type Scaling } from '../numerics/scaling.ts';
import type { Contender } from './compare.ts';

/** Keeps the order of the scores, and little else. */
const LEAST_SLOPE = 1e-3;

/**
 * Each outside score as a contender, on the dialogs that have it. The labels only say where good
 * begins, so that a few unlucky ones cannot turn a score round: higher is taken to be better,
 * unless the score answers a question where lower is.
 */
export function scoreContenders({ learner, set }: Contender, base: string): Contender[] {
  return (set.scoreNames ?? []).map((name, position) => {
    const direction = set.lowerIsBetter && answersQuestion(name, set.question) ? -1 : 1;
    const scoreOf = ({ scores }: Example) => direction * (scores?.[position] ?? Number.NaN);
    return {
      learner: scoreLearner(`score:${name}`, scoreOf, learner.features),
      set,
      base,
      covers: (example) => hasScore(example, position),
    };
  });
}

/** It reads no features, so any set will do. */
function scoreLearner(
  name: string,
  scoreOf: (example: Example) => number,
  features: FeatureSet,
): Learner<{ readonly scaling: Scaling; readonly line: LinearModel }> {
  const rowsOf = (examples: readonly Example[]) =>
    examples.map((example) => ({ values: Float32Array.of(scoreOf(example)) }));
  return {
    name,
    features,
    fit({ labelled, unlabelled }) {
      const scaling = fitScaling(rowsOf([...labelled, ...unlabelled]));
      const rows = applyScaling(scaling, rowsOf(labelled));
      const good = labelled.map((example) => example.good);
      const line = fitLogistic({ labelled: rows, good, weight: 1 });
      if (line.weights.every((slope) => slope >= LEAST_SLOPE)) return { scaling, line };
      return { scaling, line: { weights: [LEAST_SLOPE], offset: logit(goodShare(good)) } };
    },
    predict: ({ scaling, line }, examples) => ({
      pGood: linearScores(line, applyScaling(scaling, rowsOf(examples))).map(sigmoid),
    }),
  };
}
