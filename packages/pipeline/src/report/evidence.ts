import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import { type Freshness, freshnessOf } from '@dialometer/store/report/freshness';
import { findModel } from '../labelling/current-model.ts';
import type { Scope } from '../scope/scope.ts';
import { rulesHaveChanged, storedValidation } from '../validation/stored-validation.ts';
import type { ValidationSummary } from '../validation/summary.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What says how far the scores can be trusted. */
export interface Evidence extends Freshness {
  /** Its pairs of raters hold their ids, which must stay out of a report. */
  readonly validation: ValidationSummary | undefined;
  readonly model: { readonly method: string; readonly quality: RunQuality } | undefined;
}

export async function evidenceFor(workspace: Workspace, scope: Scope): Promise<Evidence> {
  const model = await findModel(workspace, scope);
  return {
    ...(await freshnessFor(workspace, scope)),
    validation: await storedValidation(workspace, scope),
    model: model && { method: model.labeller.method, quality: model.quality },
  };
}

export async function freshnessFor(workspace: Workspace, scope: Scope): Promise<Freshness> {
  const stored = await freshnessOf(workspace.db, scope.corpus.id, scope.questionnaire.rowId);
  const validationStale = stored.validationStale || (await rulesHaveChanged(workspace, scope));
  return { ...stored, validationStale };
}

export function targetSummary({ validation }: Evidence) {
  return validation?.questions.find(({ id }) => id === validation.target);
}
