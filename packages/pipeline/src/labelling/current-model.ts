import { DialometerError } from '@dialometer/core/error';
import type { Learner } from '@dialometer/ssl/learner';
import { currentModel } from '@dialometer/store/labelling/models';
import type { Scope } from '../scope/scope.ts';
import { targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Labeller, learnerOf } from './labeller.ts';
import { featureKey } from './stored-features.ts';
import type { TrainingInputs, TrainingResult } from './train.ts';

export interface CurrentModel extends TrainingResult {
  readonly runId: number;
  readonly labeller: Labeller;
  readonly inputs: TrainingInputs;
}

export async function findModel(
  { db }: Workspace,
  scope: Scope,
): Promise<CurrentModel | undefined> {
  const stored = await currentModel(db, targetKeyOf(scope));
  return (
    stored && {
      runId: stored.runId,
      labeller: stored.model as Labeller,
      inputs: stored.inputs as TrainingInputs,
      ...(stored.result as TrainingResult),
    }
  );
}

export async function requireModel(workspace: Workspace, scope: Scope): Promise<CurrentModel> {
  const model = await findModel(workspace, scope);
  if (model) return model;
  const message = `No model has been trained for question "${scope.questionnaire.target}" as it now stands`;
  throw new DialometerError('not-ready', message, { remedy: 'Run ssl:autolabel.' });
}

/** Refuses a model whose features this release no longer computes in the same way. */
export function usableLearner(labeller: Labeller, learner: Learner = learnerOf(labeller)): Learner {
  if (featureKey(learner.features) === labeller.featureSet) return learner;
  throw new DialometerError(
    'conflict',
    'The stored model was trained on the features of another release',
    {
      remedy: 'Run ssl:autolabel to train it again.',
    },
  );
}
