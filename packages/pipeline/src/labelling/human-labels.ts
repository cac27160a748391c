import { invalid } from '@dialometer/core/error';
import { isGood, oriented, orientedScale, scaleOf } from '@dialometer/core/scale';
import type { LabelledExample, TargetScale } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { type TrainingLabel, trainingLabels } from '@dialometer/store/labelling/training-labels';
import { targetOf } from '@dialometer/store/questionnaires';
import type { Scope } from '../scope/scope.ts';
import { storedValidation } from '../validation/stored-validation.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { loadExamples, type Recipe, type StoredExample } from './examples.ts';

/** The human labels of a scope's target question, oriented so that higher is better. */
export interface HumanLabels {
  readonly labels: readonly TrainingLabel[];
  readonly scale: TargetScale;
}

export async function humanLabels(db: Database, scope: Scope): Promise<HumanLabels> {
  const target = targetOf(scope.questionnaire);
  const scale = scaleOf(target);
  // Numeric codes for unordered options make a scale only where goodFrom divides them.
  if (!scale || (target.type === 'nominal' && scale.threshold === undefined)) {
    const message = `The options of the target question "${target.id}" have no order, so there is no scale to learn`;
    throw invalid(message, 'Make an ordinal or interval question the target of the questionnaire.');
  }
  const stored = await trainingLabels(db, scope.corpus.id, target.rowId);
  const labels = stored.map((label) => ({ ...label, rating: oriented(label.rating, scale) }));
  // Learners need two classes. Without goodFrom they get the upper and the lower half of the scale.
  const { threshold = (scale.min + scale.max) / 2, ...range } = orientedScale(scale);
  return { labels, scale: { ...range, threshold } };
}

/** With the validation run that made them, and a warning if it is out of date. */
export async function latestHumanLabels(
  workspace: Workspace,
  scope: Scope,
): Promise<HumanLabels & { readonly validation: number | null }> {
  const validation = await storedValidation(workspace, scope);
  if (validation?.stale) {
    workspace.reporter.warn(
      'The ratings or the rules have changed since the human labels were made. Run labels:validate.',
    );
  }
  return { ...(await humanLabels(workspace.db, scope)), validation: validation?.run ?? null };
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
