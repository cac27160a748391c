import { advice, publishSample } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { boundedSample } from '@dialometer/core/random';
import { isGood, scaleOf } from '@dialometer/core/scale';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import type { LabelledExample, Learner, RatedCorpus, TrainingSet } from '@dialometer/ssl/learner';
import { listCorpora } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { dialogRowIds } from '@dialometer/store/dialogs';
import { idsWithOutsideScores, outsideScoreNames } from '@dialometer/store/outside-scores';
import { questionnairesOf, type StoredQuestion } from '@dialometer/store/questionnaires';
import { GET_RATINGS, type Scope } from '../scope/scope.ts';
import type { ShardRunner } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { loadExamples, type Recipe, type StoredExample } from './examples.ts';
import {
  type HumanLabels,
  hasBothClasses,
  humanLabels,
  labelledExamples,
  learnableScale,
} from './human-labels.ts';
import { usesOtherCorpora } from './labeller.ts';

export interface StoredTrainingSet extends Required<TrainingSet> {
  readonly labelled: readonly (LabelledExample & StoredExample)[];
  /** A fair sample. */
  readonly unlabelled: readonly StoredExample[];
  /** Dialogs with outside scores that are in neither other list. */
  readonly scored: readonly StoredExample[];
}

/** Bounds on what a model is fitted on, so that its cost does not grow with the corpus. */
const MOST_LABELLED = 20_000;
const MOST_UNLABELLED = 10_000;
const MOST_SCORED = 5000;

/** Gives each question's training set. What they share is read once, when the first needs it. */
export async function trainingSets(
  { db, reporter }: Workspace,
  scope: Scope,
  learner: Learner,
  seed: number,
  shards: ShardRunner,
): Promise<(question: StoredQuestion) => Promise<StoredTrainingSet>> {
  const corpusId = scope.corpus.id;
  const scoreNames = await outsideScoreNames(db, corpusId);
  const recipe = { features: learner.features, scoreNames };
  let shared: Record<'sample' | 'scored', StoredExample[]> | undefined;

  async function loadShared() {
    const sample = boundedSample(await dialogRowIds(db, corpusId), MOST_UNLABELLED, seed);
    const sampled = new Set(sample);
    const scored = (await sampleWithOutsideScores(db, corpusId, seed)).filter(
      (id) => !sampled.has(id),
    );
    await shards.computeFeatures([...sample, ...scored]);
    return {
      sample: await loadExamples(db, recipe, sample),
      scored: await loadExamples(db, recipe, scored),
    };
  }

  return async (question) => {
    const human = await humanLabels(db, corpusId, question);
    const namesake = question.id === scope.questionnaire.target ? undefined : question.id;
    const otherCorpora = usesOtherCorpora(learner)
      ? await otherRatedCorpora(db, scope, recipe, namesake)
      : [];
    if (otherCorpora.length === 0 || !needsNoOwnLabels(learner)) requireBothClasses(human);
    if (human.labels.length === 0) {
      reporter.warn(
        `This corpus has no human labels for "${question.id}". The ranking of its dialogs may carry over from the other corpora, but its share of good ones is a guess.`,
      );
    }

    const labels = boundedSample(human.labels, MOST_LABELLED, seed);
    const labelledIds = new Set(labels.map(({ dialogId }) => dialogId));
    const isUnlabelled = ({ dialogId }: StoredExample) => !labelledIds.has(dialogId);
    shared ??= await loadShared();
    await shards.computeFeatures([...labelledIds]);
    return {
      question: question.id,
      lowerIsBetter: scaleOf(question)?.lowerIsBetter ?? false,
      labelled: await labelledExamples(db, recipe, { ...human, labels }),
      unlabelled: shared.sample.filter(isUnlabelled),
      scored: shared.scored.filter(isUnlabelled),
      scale: human.scale,
      seed,
      scoreNames,
      otherCorpora,
    };
  };
}

/** The dialogs with outside scores that a model learns from. */
export async function sampleWithOutsideScores(db: Database, corpusId: number, seed: number) {
  return boundedSample(await idsWithOutsideScores(db, corpusId), MOST_SCORED, seed);
}

/**
 * A mixture of experts can label a corpus from other corpora alone. The default method could too,
 * but it promises calibrated probabilities, and those take labels of both classes.
 */
export function needsNoOwnLabels(learner: Learner): boolean {
  return learner.learnsFromOneClass === true && learner.name !== defaultLearner.name;
}

function requireBothClasses(human: HumanLabels): void {
  const { labels, scale } = human;
  if (labels.length === 0) {
    throw new DialometerError('not-ready', 'No dialog has a human label yet', {
      remedy: GET_RATINGS,
    });
  }
  if (hasBothClasses(human)) return;
  const good = labels.some(({ rating }) => isGood(rating, scale.threshold));
  const message = `Every human label is ${good ? 'good' : 'bad'} (${counted(labels.length, 'dialog')}), and a model needs both kinds to tell them apart`;
  throw new DialometerError('not-ready', message, {
    remedy: advice`Get more dialogs rated with ${publishSample}. Meanwhile, the scores rest on the human labels alone.`,
  });
}

const LABELS_PER_EXPERT = 5000;

/**
 * The workspace's other corpora that have labels of good and bad, to fit experts on: those of
 * their target question, or of the one with the given id.
 */
export async function otherRatedCorpora(
  db: Database,
  scope: Scope | undefined,
  { features }: Recipe,
  questionId?: string,
): Promise<RatedCorpus[]> {
  const rated: RatedCorpus[] = [];
  for (const corpus of await listCorpora(db)) {
    if (corpus.id === scope?.corpus.id) continue;
    for (const questionnaire of await questionnairesOf(db, corpus.id)) {
      const question = questionnaire.questions.find(
        ({ id }) => id === (questionId ?? questionnaire.target),
      );
      if (!question || learnableScale(question)?.threshold === undefined) continue;
      const { labels, scale } = await humanLabels(db, corpus.id, question);
      if (labels.length === 0) continue;
      const sample = { labels: boundedSample(labels, LABELS_PER_EXPERT, 0), scale };
      rated.push({
        name: corpus.name,
        scale,
        examples: await labelledExamples(db, { features }, sample),
      });
      break;
    }
  }
  return rated;
}
