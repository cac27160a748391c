// What the latest validation found, in detail.

import { latestRun } from '@dialometer/store/runs';
import { raterQualitiesOf } from '@dialometer/store/validation/validations';
import {
  type ListedVerdict,
  listVerdicts,
  type ResponseFilter,
} from '@dialometer/store/validation/verdicts';
import { noRatings, resolveScope, type ScopeOptions, scaledQuestion } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { isValidated } from './label-question.ts';
import { responseScope } from './stored-validation.ts';
import { validateIfStale } from './validate-labels.ts';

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
  const { questions, target } = scope.questionnaire;
  const { question: id = target } = options;
  const question =
    questions.find((one) => one.id === id && isValidated(one)) ?? scaledQuestion(scope, id);
  return raterQualitiesOf(workspace.db, run, question.rowId);
}

async function validated(workspace: Workspace, options: ScopeOptions) {
  const scope = await resolveScope(workspace, options);
  await validateIfStale(workspace, scope);
  const run = (await latestRun(workspace.db, scope, 'validation'))?.id;
  if (run) return { scope, run };
  throw noRatings(scope.corpus);
}
