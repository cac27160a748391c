import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import { type Staleness, stalenessOf } from '../freshness/staleness.ts';
import { findModel } from '../labelling/current-model.ts';
import { type Scope, scopeKeyOf } from '../scope/scope.ts';
import { lastValidation } from '../validation/stored-validation.ts';
import type { ValidationSummary } from '../validation/summary.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What says how far the scores can be trusted. */
export interface Evidence extends Staleness {
  /** Its pairs of raters hold their ids, which must stay out of a report. */
  readonly validation: ValidationSummary | undefined;
  readonly model: { readonly method: string; readonly quality: RunQuality } | undefined;
}

export async function evidenceFor(workspace: Workspace, scope: Scope): Promise<Evidence> {
  const model = await findModel(workspace, scope);
  return {
    ...(await stalenessOf(workspace, scopeKeyOf(scope))),
    validation: await lastValidation(workspace, scope),
    model: model && { method: model.labeller.method, quality: model.quality },
  };
}

export function targetSummary({ validation }: Evidence) {
  return validation?.questions.find(({ id }) => id === validation.target);
}
