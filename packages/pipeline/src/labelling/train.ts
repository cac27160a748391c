import { createHash } from 'node:crypto';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { isScaled } from '@dialometer/core/questionnaire';
import { isGood } from '@dialometer/core/scale';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import type { Learner, TrainingSet } from '@dialometer/ssl/learner';
import { METHODS } from '@dialometer/ssl/learners';
import { valueRule } from '@dialometer/ssl/predicted-value';
import type { RunQuality } from '@dialometer/ssl/run-quality';
import { supervisedBaseline, trainRun } from '@dialometer/ssl/train-run';
import { dialogRowIds } from '@dialometer/store/dialogs';
import { outsideScoreNames } from '@dialometer/store/labelling/examples';
import { insertModel, interruptedModel } from '@dialometer/store/labelling/models';
import { targetOf } from '@dialometer/store/questionnaires';
import type { Scope } from '../scope.ts';
import type { ShardRunner } from '../shards/runner.ts';
import type { Workspace } from '../workspace.ts';
import { loadExamples } from './examples.ts';
import {
  boundedSample,
  type HumanLabels,
  humanLabels,
  labelledExamples,
  otherRatedCorpora,
} from './human-labels.ts';
import { type Labeller, type MethodChoice, predictionRows } from './labeller.ts';
import { featureKey } from './stored-features.ts';

export interface Training extends MethodChoice {
  readonly seed: number;
  readonly targetAccuracy?: number;
}

/** The `inputs` of a training run. */
export interface TrainingInputs {
  readonly labelled: number;
  readonly unlabelled: number;
  readonly scoreNames: readonly string[];
  readonly otherCorpora: readonly string[];
  /** Of the settings and the data. An interrupted run is resumed only if it is the same. */
  readonly digest: string;
}

/** The `result` of a training run. */
export interface TrainingResult {
  readonly quality: RunQuality;
}

/** Bounds on what a model is fitted on. More would cost time and memory, and add nothing. */
const MOST_LABELLED = 20_000;
const MOST_UNLABELLED = 10_000;

/** Fits and stores a model, which is current once every dialog has its prediction. */
export async function train(
  { db, reporter }: Workspace,
  scope: Scope,
  learner: Learner,
  training: Training,
  shards: ShardRunner,
): Promise<number> {
  const { seed, targetAccuracy, ...choice } = training;
  const { corpus, questionnaire } = scope;
  const target = targetOf(questionnaire);
  const human = await humanLabels(db, scope);
  const scoreNames = await outsideScoreNames(db, corpus.id);
  const recipe = { features: learner.features, scoreNames };
  const method = METHODS.find(({ name }) => name === learner.name);
  const otherCorpora =
    method?.usesOtherCorpora === false ? [] : await otherRatedCorpora(db, scope, recipe);
  if (otherCorpora.length === 0 || !needsNoOwnLabels(learner)) checkLearnable(human);
  if (human.labels.length === 0) {
    reporter.warn(
      'This corpus has no human labels. The ranking of its dialogs may carry over from the other corpora, but its share of good ones is a guess.',
    );
  }

  const labels = boundedSample(human.labels, MOST_LABELLED, seed);
  const labelledIds = new Set(labels.map(({ dialogId }) => dialogId));
  // Drawn from all dialogs, so that new ratings leave the sample, and its stored features, alone.
  const sampleIds = boundedSample(await dialogRowIds(db, corpus.id), MOST_UNLABELLED, seed);
  await shards.computeFeatures([...new Set([...labelledIds, ...sampleIds])]);
  const labelled = await labelledExamples(db, recipe, { ...human, labels });
  const unlabelled = await loadExamples(
    db,
    recipe,
    sampleIds.filter((id) => !labelledIds.has(id)),
  );
  const set = { labelled, unlabelled, scale: human.scale, seed, scoreNames, otherCorpora };

  const featureSet = featureKey(learner.features);
  const inputs: TrainingInputs = {
    labelled: labelled.length,
    unlabelled: unlabelled.length,
    scoreNames,
    otherCorpora: otherCorpora.map(({ name }) => name),
    digest: digestOf([training, featureSet, questionnaire.rowId, labels, sampleIds], set),
  };
  const interrupted = await interruptedModel(db, { corpusId: corpus.id, questionId: target.rowId });
  if (
    (interrupted?.inputs as TrainingInputs | undefined)?.digest === inputs.digest &&
    interrupted
  ) {
    return interrupted.runId;
  }

  const baseline = { features: supervisedBaseline.features };
  const baselineRows = await loadExamples(
    db,
    baseline,
    labelled.map(({ dialogId }) => dialogId),
  );
  const { model, outOfFold, quality, abstention } = trainRun(learner, set, {
    baselineRows,
    targetAccuracy,
  });
  const values = valueRule(human.scale, labelled);
  const labeller: Labeller = { ...choice, featureSet, scoreNames, model, values, abstention };
  const result: TrainingResult = { quality };
  return insertModel(
    db,
    {
      corpusId: corpus.id,
      questionnaireId: questionnaire.rowId,
      settings: training,
      seed,
      inputs,
      result,
    },
    {
      questionId: target.rowId,
      goodFrom: isScaled(target) ? target.goodFrom : undefined,
      method: learner.name,
      model: labeller,
    },
    predictionRows(labeller, labelled, outOfFold, true),
  );
}

/**
 * A mixture of experts can label a corpus from other corpora alone. The default method could too,
 * but it promises calibrated probabilities, and those take labels of both classes.
 */
export function needsNoOwnLabels(learner: Learner): boolean {
  return learner.learnsFromOneClass === true && learner.name !== defaultLearner.name;
}

function checkLearnable({ labels, scale }: HumanLabels): void {
  if (labels.length === 0) {
    throw new DialometerError('not-ready', 'No dialog has a human label yet', {
      remedy: 'Get ratings with hits:publish or ratings:import, then run labels:validate.',
    });
  }
  const good = labels.filter(({ rating }) => isGood(rating, scale.threshold)).length;
  if (good > 0 && good < labels.length) return;
  const message = `Every human label is ${good ? 'good' : 'bad'} (${counted(labels.length, 'dialog')}), and a model needs both kinds to tell them apart`;
  throw new DialometerError('not-ready', message, {
    remedy:
      'Get more dialogs rated with hits:publish, then run labels:validate. Meanwhile, report scores the systems from the human labels alone.',
  });
}

function digestOf(
  choices: unknown,
  { labelled, unlabelled, otherCorpora = [] }: TrainingSet,
): string {
  const others = otherCorpora.map(({ examples }) => examples.map(({ rating }) => rating));
  const hash = createHash('sha256').update(JSON.stringify([choices, others]));
  for (const { scores } of [...labelled, ...unlabelled]) if (scores) hash.update(scores);
  return hash.digest('hex');
}
