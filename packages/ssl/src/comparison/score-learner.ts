import type { Example, FeatureSet, Learner } from '../learner.ts';
import { goodShare } from '../li/classifier.ts';
import { type LinearModel, linearScores } from '../li/linear-model.ts';
import { fitLogistic } from '../li/logistic-regression.ts';
import { logit, sigmoid } from '../numerics/log-odds.ts';
import { applyScaling, fitScaling, type Scaling } from '../numerics/scaling.ts';

/** Keeps the order of the scores, and little else. */
const LEAST_SLOPE = 1e-3;

/**
 * An imported score as a baseline. The labels only say where good begins: a higher score is always
 * taken to be better, so that a few unlucky labels cannot turn it round. It reads no features, so
 * any set will do.
 */
export function scoreLearner(
  name: string,
  position: number,
  features: FeatureSet,
): Learner<{ readonly scaling: Scaling; readonly line: LinearModel }> {
  const rowsOf = (examples: readonly Example[]) =>
    examples.map(({ scores }) => ({ values: Float32Array.of(scores?.[position] ?? Number.NaN) }));
  return {
    name: `score:${name}`,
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
