import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { currentModel } from '@dialometer/store/labelling/models';
import { targetOf } from '@dialometer/store/questionnaires';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Labeller } from './labeller.ts';
import type { TrainingResult } from './train.ts';

export interface CurrentModel extends TrainingResult {
  readonly runId: number;
  readonly labeller: Labeller;
}

export async function findModel(
  { db }: Workspace,
  scope: Scope,
  question = targetOf(scope.questionnaire),
): Promise<CurrentModel | undefined> {
  const stored = await currentModel(db, targetKeyOf(scope, question));
  return (
    stored && {
      runId: stored.runId,
      labeller: stored.model as Labeller,
      ...(stored.result as TrainingResult),
    }
  );
}

export async function requireModel(workspace: Workspace, scope: Scope): Promise<CurrentModel> {
  const model = await findModel(workspace, scope);
  if (model) return model;
  const message = `No model has been trained for question "${scope.questionnaire.target}" as it now stands`;
  throw new DialometerError('not-ready', message, { remedy: advice`Run ${step('autolabel')}.` });
}
