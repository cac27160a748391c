import type { Settings } from '@dialometer/core/settings';
import { ruleLimits } from '@dialometer/crowd/rules/judge';
import type { Database } from '@dialometer/store/database';
import { validationInputs } from '@dialometer/store/validation/inputs';
import { latestValidation } from '@dialometer/store/validation/validations';
import type { ResponseScope } from '@dialometer/store/validation/verdicts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type ValidationSummary, withExternalIds } from './summary.ts';

export interface StoredValidation extends ValidationSummary {
  readonly run: number;
  readonly validatedAt: string;
  /** The ratings, the user's decisions, the rules or the questionnaire have changed since. */
  readonly stale: boolean;
}

export function responseScope({ corpus, questionnaire }: Scope): ResponseScope {
  return { corpusId: corpus.id, questionnaireName: questionnaire.id };
}

/** Enough about what a validation would read now to tell when any of it has changed. */
export async function currentInputs({ db, settings }: Workspace, scope: Scope) {
  const stored = await validationInputs(db, scope.corpus.id, scope.questionnaire.rowId);
  return { ...stored, ruleSettings: ruleSettingsOf(settings) };
}

function ruleSettingsOf({ rules }: Settings): string {
  return JSON.stringify(ruleLimits(rules));
}

/** The one cause of staleness that SQL cannot see, since the rules are in the settings file. */
export async function rulesHaveChanged({ db, settings }: Workspace, scope: Scope) {
  const latest = await latestValidation(db, responseScope(scope));
  return latest !== undefined && latest.inputs.ruleSettings !== ruleSettingsOf(settings);
}

/** The one that the latest validation was asked to use, if there has been one. */
export async function lastAggregator(db: Database, scope: Scope) {
  const latest = await latestValidation(db, responseScope(scope));
  return (latest?.result as ValidationSummary<number> | undefined)?.aggregator;
}

/** What the latest validation found, if there has been one. */
export async function storedValidation(
  workspace: Workspace,
  scope: Scope,
): Promise<StoredValidation | undefined> {
  const latest = await latestValidation(workspace.db, responseScope(scope));
  if (!latest) return undefined;
  const now = await currentInputs(workspace, scope);
  return {
    ...(await withExternalIds(workspace.db, latest.result as ValidationSummary<number>)),
    run: latest.id,
    validatedAt: latest.createdAt.toISOString(),
    stale: Object.entries(now).some(([name, value]) => latest.inputs[name] !== value),
  };
}
