import { latestRun } from '@dialometer/store/runs';
import type { ResponseScope } from '@dialometer/store/validation/verdicts';
import { stalenessOf } from '../freshness/staleness.ts';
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

/** What the latest validation found, if there has been one. */
export async function storedValidation(
  workspace: Workspace,
  scope: Scope,
): Promise<StoredValidation | undefined> {
  const last = await lastValidation(workspace, scope);
  return last && { ...last, stale: (await stalenessOf(workspace, scope)).validationStale };
}

/** The same, without the cost of finding out whether it is stale. */
export async function lastValidation({ db }: Workspace, scope: Scope) {
  const latest = await latestRun(db, scope, 'validation');
  if (!latest) return undefined;
  const summary = await withExternalIds(db, latest.result as ValidationSummary<number>);
  return { ...summary, run: latest.id, validatedAt: latest.createdAt.toISOString() };
}
