import type { Database } from '@dialometer/store/database';
import { atomically } from '@dialometer/store/database';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import { lockValidations, tidyValidations } from '@dialometer/store/validation/validations';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ValidateOptions, Validation } from './validate-labels.ts';
import { validateAgain } from './validate-labels.ts';

export type DecisionOptions = Omit<ValidateOptions, 'dryRun'>;

/**
 * Records a decision of the user's, and validates again so that it shows: both, or neither.
 */
export async function decide<Result>(
  workspace: Workspace,
  options: DecisionOptions,
  record: (db: Database, scope: Scope) => Promise<Result>,
): Promise<Result & { validation: Validation }> {
  const corpus = await resolveCorpus(workspace, options.corpus);
  // Gold is needed before the first batch, when the corpus has no questionnaire yet.
  const questionnaire = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const decided = await atomically(workspace.db, async (db) => {
    // First, so that this validation sees the decision of whoever held the lock before.
    await lockValidations(db, corpus.id);
    const scope = { corpus, questionnaire: await adoptQuestionnaire(db, corpus.id, questionnaire) };
    const result = await record(db, scope);
    const validation = await validateAgain({ ...workspace, db }, scope, options);
    return { ...result, validation };
  });
  await tidyValidations(workspace.db, decided.validation.ratings.total);
  return decided;
}
