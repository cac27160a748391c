import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import { listBatches } from '@dialometer/store/batches/batches';
import { type DecisionCounts, decisionCounts } from '@dialometer/store/report/decision-counts';
import { findModel } from '../labelling/current-model.ts';
import { canLearnTarget } from '../labelling/human-labels.ts';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import { lastValidation } from '../validation/stored-validation.ts';
import type { ValidationSummary } from '../validation/summary.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What says how far the scores can be trusted. */
export interface Evidence {
  /** The inputs that have changed since, in words. */
  readonly changes: readonly string[];
  /** There is no model, but one could be trained. */
  readonly awaitsModel: boolean;
  /** Some batch of the corpus is open. */
  readonly isBeingRated: boolean;
  readonly decisions: DecisionCounts;
  /** Its pairs of raters hold their ids, which must stay out of a report. */
  readonly validation: ValidationSummary | undefined;
  readonly model: { readonly method: string; readonly quality: RunQuality } | undefined;
}

export async function evidenceFor(
  workspace: Workspace,
  scope: Scope,
  changes: readonly string[],
): Promise<Evidence> {
  const validation = await lastValidation(workspace, scope);
  const model = await findModel(workspace, scope);
  return {
    changes,
    isBeingRated: (await listBatches(workspace.db)).some(
      ({ corpusId, state }) => corpusId === scope.corpus.id && state !== 'closed',
    ),
    decisions: await decisionCounts(workspace.db, targetKeyOf(scope)),
    awaitsModel: !model && (await canLearnTarget(workspace.db, scope)),
    validation: validation && { ...validation, target: scope.questionnaire.target },
    model: model && { method: model.labeller.method, quality: model.quality },
  };
}

export function targetSummary({ validation }: Evidence) {
  return validation?.questions.find(({ id }) => id === validation.target);
}
