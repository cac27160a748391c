import { validationInputs } from '@dialometer/store/validation/inputs';
import { latestValidation } from '@dialometer/store/validation/outcome';
import type { ResponseScope } from '@dialometer/store/validation/verdicts';
import type { Scope } from '../scope.ts';
import type { Workspace } from '../workspace.ts';
import type { ValidationSummary } from './summary.ts';

export interface StoredValidation extends ValidationSummary {
  readonly run: number;
  readonly validatedAt: string;
  /** The ratings, the user's decisions or the questionnaire have changed since. */
  readonly stale: boolean;
}

export function responseScope({ corpus, questionnaire }: Scope): ResponseScope {
  return { corpusId: corpus.id, questionnaireName: questionnaire.id };
}

/** What the latest validation found, if there has been one. */
export async function storedValidation(
  { db }: Workspace,
  scope: Scope,
): Promise<StoredValidation | undefined> {
  const latest = await latestValidation(db, responseScope(scope));
  if (!latest) return undefined;
  const now = await validationInputs(db, scope.corpus.id, scope.questionnaire.rowId);
  return {
    ...(latest.result as ValidationSummary),
    run: latest.id,
    validatedAt: latest.createdAt.toISOString(),
    stale: Object.entries(now).some(([name, value]) => latest.inputs[name] !== value),
  };
}
