import { hash } from 'node:crypto';
import { isScaled } from '@dialometer/core/questionnaire';
import { scaleOf } from '@dialometer/core/scale';
import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import { supervisedBaseline, trainRun } from '@dialometer/ssl/evaluation/train-run';
import type { Learner } from '@dialometer/ssl/learner';
import { valueRule } from '@dialometer/ssl/predicted-value';
import type { Database } from '@dialometer/store/database';
import { insertModel, newestModel } from '@dialometer/store/labelling/models';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import type { Fingerprint } from '@dialometer/store/runs';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import { featureKey, loadExamples } from './examples.ts';
import { builtInMethodOf, type Labeller, type MethodChoice, predictionRows } from './labeller.ts';
import type { StoredTrainingSet } from './training-set.ts';

/** The `settings` of a training run. */
export interface Training extends MethodChoice {
  readonly targetAccuracy?: number;
}

export interface TrainingPlan {
  readonly learner: Learner;
  readonly training: Training;
  /** Of the labelling that the training is part of. */
  readonly fingerprint: Fingerprint;
}

/** The `result` of a training run. */
export interface TrainingResult {
  readonly quality: RunQuality;
}

/**
 * Fits and stores a model, and returns its run. The model is current once every dialog has its
 * prediction. A run that would come out like the last one is that one, which is how it resumes.
 */
export async function train(
  db: Database,
  scope: Scope,
  question: StoredQuestion,
  { learner, training, fingerprint }: TrainingPlan,
  set: StoredTrainingSet,
): Promise<number> {
  const target = targetKeyOf(scope, question);
  const featureSet = featureKey(learner.features);
  const digest = hash('sha256', JSON.stringify([fingerprint, featureSet, training, set.seed]));
  const last = await newestModel(db, target);
  // The code of a user's own learner may have changed since a finished run.
  const reusable = last && (last.finishedAt === null || builtInMethodOf(learner));
  if (reusable && (last.inputs as Fingerprint).digest === digest) return last.runId;

  const { targetAccuracy, ...choice } = training;
  const { labelled, scoreNames, scale, seed } = set;
  const baselineRows = await loadExamples(
    db,
    { features: supervisedBaseline.features },
    labelled.map(({ dialogId }) => dialogId),
  );
  const { model, outOfFold, quality, abstention } = trainRun(learner, set, {
    baselineRows,
    targetAccuracy,
  });
  const values = valueRule(scale, labelled);
  const labeller: Labeller = {
    ...choice,
    featureSet,
    scoreNames,
    model,
    values,
    abstention,
    scale: scaleOf(question),
  };
  const result: TrainingResult = { quality };
  const run = { settings: training, seed, inputs: { digest }, result };
  const { goodFrom, goodUpTo } = isScaled(question) ? question : {};
  return insertModel(
    db,
    scope,
    run,
    { ...target, goodFrom, goodUpTo, method: learner.name, model: labeller },
    predictionRows(labeller, labelled, outOfFold, true),
  );
}
