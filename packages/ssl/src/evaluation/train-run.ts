import type { FeatureRow, Learner, Predictions, TrainingSet } from '../learner.ts';
import { liLearner } from '../li/classifier.ts';
import { logisticRegression } from '../li/logistic-regression.ts';
import { type AbstentionRule, abstentionRule } from './abstention.ts';
import { holdOut, outOfFold, preparedFit } from './cross-validation.ts';
import { type RunQuality, runQuality } from './run-quality.ts';

/** What every run is compared with. */
export const supervisedBaseline = liLearner('logistic-regression', logisticRegression);

export interface RunOptions {
  /** `supervisedBaseline.features` of the labelled dialogs, in their order. */
  readonly baselineRows: readonly FeatureRow[];
  readonly targetAccuracy?: number;
}

export interface TrainedRun<Model = unknown> {
  readonly model: Model;
  /** For the labelled examples, each from a model that did not see its label. */
  readonly outOfFold: Predictions;
  readonly quality: RunQuality;
  /** Present where a target accuracy was given. */
  readonly abstention?: AbstentionRule;
}

/** Fits a model on all labels, and measures it by cross-validation. */
export function trainRun<Model>(
  learner: Learner<Model>,
  set: TrainingSet,
  { baselineRows, targetAccuracy }: RunOptions,
): TrainedRun<Model> {
  const fit = preparedFit(learner, set);
  const model = fit(set);
  const predict = holdOut(learner, set, fit);
  const heldOut = outOfFold(set, predict);

  const labelled = set.labelled.map((example, index) => ({ ...example, ...baselineRows[index]! }));
  const baselineSet = { labelled, unlabelled: [], scale: set.scale, seed: set.seed };
  const baseline = outOfFold(baselineSet, holdOut(supervisedBaseline, baselineSet));

  const good = labelled.map((example) => example.good);
  return {
    model,
    outOfFold: heldOut,
    quality: runQuality(set, heldOut.pGood, baseline.pGood, predict),
    abstention:
      targetAccuracy === undefined
        ? undefined
        : abstentionRule(targetAccuracy, heldOut.pGood, good),
  };
}
