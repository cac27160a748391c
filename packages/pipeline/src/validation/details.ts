// What the latest validation found, in detail.

import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { raterQualitiesOf } from '@dialometer/store/validation/validations';
import {
  type ListedVerdict,
  listVerdicts,
  type ResponseFilter,
} from '@dialometer/store/validation/verdicts';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { scaledQuestion } from './scaled-question.ts';
import { responseScope, storedValidation } from './stored-validation.ts';

/** Every verdict on the matching ratings. */
export async function findVerdicts(
  workspace: Workspace,
  options: ScopeOptions & ResponseFilter = {},
): Promise<ListedVerdict[]> {
  const { scope } = await validated(workspace, options);
  return listVerdicts(workspace.db, responseScope(scope), options);
}

/** The known raters of the target question or the named one, worst first. */
export async function rankRaters(
  workspace: Workspace,
  options: ScopeOptions & { question?: string } = {},
) {
  const { scope, run } = await validated(workspace, options);
  return raterQualitiesOf(workspace.db, run, scaledQuestion(scope, options.question).rowId);
}

async function validated(workspace: Workspace, options: ScopeOptions) {
  const scope = await resolveScope(workspace, options);
  const run = (await storedValidation(workspace, scope))?.run;
  if (run) return { scope, run };
  const message = `The ratings of "${scope.corpus.name}" are not validated yet`;
  throw new DialometerError('not-ready', message, {
    remedy: advice`Run ${step('validateLabels')} first.`,
  });
}
