import { invalid } from '@dialometer/core/error';
import { type Question, ratesDialogs, subjectOf } from '@dialometer/core/questionnaire';
import { isGood, oriented, orientedScale, type Scale, scaleOf } from '@dialometer/core/scale';
import type { LabelledExample, TargetScale } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { type TrainingLabel, trainingLabels } from '@dialometer/store/labelling/training-labels';
import { type StoredQuestion, targetOf } from '@dialometer/store/questionnaires';
import type { Scope } from '../scope/scope.ts';
import { loadExamples, type Recipe, type StoredExample } from './examples.ts';

/** The human labels of one question, oriented so that higher is better. */
export interface HumanLabels {
  readonly labels: readonly TrainingLabel[];
  readonly scale: TargetScale;
}

export async function humanLabels(
  db: Database,
  corpusId: number,
  question: StoredQuestion,
): Promise<HumanLabels> {
  const scale = learnableScale(question);
  if (subjectOf(question) !== 'dialog') {
    throw invalid(
      `Question "${question.id}" is about ${subjectOf(question)}s, and models learn only whole dialogs`,
      'Its scores need no model. To label dialogs, make a question about them the target.',
    );
  }
  if (!scale) {
    const message = `The options of the question "${question.id}" have no order, so there is no scale to learn`;
    throw invalid(message, 'Make an ordinal or interval question the target of the questionnaire.');
  }
  const stored = await trainingLabels(db, corpusId, question.rowId);
  const labels = stored.map((label) => ({ ...label, rating: oriented(label.rating, scale) }));
  // Learners need two classes. Without goodFrom they get the upper and the lower half of the scale.
  const { threshold = (scale.min + scale.max) / 2, ...range } = orientedScale(scale);
  return { labels, scale: { ...range, threshold } };
}

/** Numeric codes for unordered options make a scale only where goodFrom divides them. */
export function learnableScale(question: Question): Scale | undefined {
  const scale = ratesDialogs(question) ? scaleOf(question) : undefined;
  return question.type === 'nominal' && scale?.threshold === undefined ? undefined : scale;
}

export function hasBothClasses({ labels, scale }: HumanLabels): boolean {
  return new Set(labels.map(({ rating }) => isGood(rating, scale.threshold))).size === 2;
}

/** Whether the default method can be trained on the target question's labels. */
export async function canLearnTarget(db: Database, scope: Scope): Promise<boolean> {
  const target = targetOf(scope.questionnaire);
  return !!learnableScale(target) && hasBothClasses(await humanLabels(db, scope.corpus.id, target));
}

export async function labelledExamples(
  db: Database,
  recipe: Recipe,
  { labels, scale }: HumanLabels,
): Promise<(LabelledExample & StoredExample)[]> {
  const byDialog = new Map(labels.map((label) => [label.dialogId, label]));
  const examples = await loadExamples(db, recipe, [...byDialog.keys()]);
  return examples.map((example) => {
    const { rating, ratings, raterId } = byDialog.get(example.dialogId) as TrainingLabel;
    const good = isGood(rating, scale.threshold);
    // Spread last: spread first, each object gets a hidden class of its own, and reads are slow.
    return { good, rating, ratings, rater: raterId?.toString(), ...example };
  });
}
