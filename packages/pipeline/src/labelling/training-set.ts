import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { boundedSample } from '@dialometer/core/random';
import { isGood } from '@dialometer/core/scale';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import type { LabelledExample, Learner, TrainingSet } from '@dialometer/ssl/learner';
import { dialogRowIds } from '@dialometer/store/dialogs';
import { outsideScoreNames } from '@dialometer/store/outside-scores';
import type { Scope } from '../scope/scope.ts';
import type { ShardRunner } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { loadExamples, type StoredExample } from './examples.ts';
import { type HumanLabels, labelledExamples, latestHumanLabels } from './human-labels.ts';
import { builtInMethodOf } from './labeller.ts';
import { otherRatedCorpora } from './other-corpora.ts';

export interface StoredTrainingSet extends Required<TrainingSet> {
  readonly labelled: readonly (LabelledExample & StoredExample)[];
  readonly unlabelled: readonly StoredExample[];
  /** The validation run that made the labels. */
  readonly validation: number | null;
}

/** Bounds on what a model is fitted on, so that its cost does not grow with the corpus. */
const MOST_LABELLED = 20_000;
const MOST_UNLABELLED = 10_000;

export async function loadTrainingSet(
  workspace: Workspace,
  scope: Scope,
  learner: Learner,
  seed: number,
  shards: ShardRunner,
): Promise<StoredTrainingSet> {
  const { db, reporter } = workspace;
  const { validation, ...human } = await latestHumanLabels(workspace, scope);
  const scoreNames = await outsideScoreNames(db, scope.corpus.id);
  const recipe = { features: learner.features, scoreNames };
  const usesOthers = builtInMethodOf(learner)?.usesOtherCorpora ?? true;
  const otherCorpora = usesOthers ? await otherRatedCorpora(db, scope, recipe) : [];
  if (otherCorpora.length === 0 || !needsNoOwnLabels(learner)) requireBothClasses(human);
  if (human.labels.length === 0) {
    reporter.warn(
      'This corpus has no human labels. The ranking of its dialogs may carry over from the other corpora, but its share of good ones is a guess.',
    );
  }

  const labels = boundedSample(human.labels, MOST_LABELLED, seed);
  const labelledIds = new Set(labels.map(({ dialogId }) => dialogId));
  const sample = boundedSample(await dialogRowIds(db, scope.corpus.id), MOST_UNLABELLED, seed);
  const unlabelledIds = sample.filter((id) => !labelledIds.has(id));
  await shards.computeFeatures([...labelledIds, ...unlabelledIds]);
  const labelled = await labelledExamples(db, recipe, { ...human, labels });
  const unlabelled = await loadExamples(db, recipe, unlabelledIds);
  return { labelled, unlabelled, scale: human.scale, seed, scoreNames, otherCorpora, validation };
}

/**
 * A mixture of experts can label a corpus from other corpora alone. The default method could too,
 * but it promises calibrated probabilities, and those take labels of both classes.
 */
export function needsNoOwnLabels(learner: Learner): boolean {
  return learner.learnsFromOneClass === true && learner.name !== defaultLearner.name;
}

function requireBothClasses({ labels, scale }: HumanLabels): void {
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
