import { createHash } from 'node:crypto';
import { release } from '@dialometer/core/installation';
import { isScaled } from '@dialometer/core/questionnaire';
import { scaleOf } from '@dialometer/core/scale';
import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import { supervisedBaseline, trainRun } from '@dialometer/ssl/evaluation/train-run';
import type { Learner } from '@dialometer/ssl/learner';
import { valueRule } from '@dialometer/ssl/predicted-value';
import type { Database } from '@dialometer/store/database';
import { insertModel, newestModel } from '@dialometer/store/labelling/models';
import { targetOf } from '@dialometer/store/questionnaires';
import type { Scope } from '../scope/scope.ts';
import { loadExamples } from './examples.ts';
import { builtInMethodOf, type Labeller, type MethodChoice, predictionRows } from './labeller.ts';
import { featureKey } from './stored-features.ts';
import type { StoredTrainingSet } from './training-set.ts';

/** The `settings` of a training run. */
export interface Training extends MethodChoice {
  readonly targetAccuracy?: number;
}

/** The `inputs` of a training run. */
export interface TrainingInputs {
  readonly validation: number | null;
  readonly labelled: number;
  readonly unlabelled: number;
  readonly scoreNames: readonly string[];
  readonly otherCorpora: readonly string[];
  /** Of all that the model depends on. */
  readonly digest: string;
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
  { corpus, questionnaire }: Scope,
  learner: Learner,
  training: Training,
  set: StoredTrainingSet,
): Promise<number> {
  const question = targetOf(questionnaire);
  const target = { corpusId: corpus.id, questionId: question.rowId };
  const featureSet = featureKey(learner.features);
  const inputs = inputsOf(set, [release, questionnaire.rowId, featureSet, training]);
  const last = await newestModel(db, target);
  // The code of a user's own learner may have changed since a finished run.
  const reusable = last && (last.finishedAt === null || builtInMethodOf(learner));
  if (reusable && (last.inputs as TrainingInputs).digest === inputs.digest) return last.runId;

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
  const run = { questionnaireId: questionnaire.rowId, settings: training, seed, inputs, result };
  const { goodFrom, goodUpTo } = isScaled(question) ? question : {};
  return insertModel(
    db,
    { ...run, corpusId: corpus.id },
    { ...target, goodFrom, goodUpTo, method: learner.name, model: labeller },
    predictionRows(labeller, labelled, outOfFold, true),
  );
}

function inputsOf(set: StoredTrainingSet, choices: unknown): TrainingInputs {
  const { validation, labelled, unlabelled, scoreNames, otherCorpora, seed } = set;
  const examples = [...labelled, ...unlabelled];
  const dialogIds = examples.map(({ dialogId }) => dialogId);
  const otherRatings = otherCorpora.map((other) => other.examples.map(({ rating }) => rating));
  const hash = createHash('sha256');
  hash.update(JSON.stringify([choices, seed, validation, dialogIds, otherRatings, scoreNames]));
  for (const { scores } of examples) if (scores) hash.update(scores);
  return {
    validation,
    labelled: labelled.length,
    unlabelled: unlabelled.length,
    scoreNames,
    otherCorpora: otherCorpora.map(({ name }) => name),
    digest: hash.digest('hex'),
  };
}
