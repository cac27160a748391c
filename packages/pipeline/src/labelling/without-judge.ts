import { DEFAULT_SEED } from '@dialometer/core/random';
import { holdOut, outOfFold, preparedFit } from '@dialometer/ssl/evaluation/cross-validation';
import type { Example } from '@dialometer/ssl/learner';
import type { NewPrediction } from '@dialometer/store/labelling/models';
import { type Scope, targetOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findModel } from './current-model.ts';
import { canLearnTarget } from './human-labels.ts';
import { isKnownMethod, learnerOf, predictionRows } from './labeller.ts';
import { trainingSets } from './training-set.ts';

/** Examples get any features that they lack as they are loaded. */
const NO_SHARDS = { computeFeatures: async () => {}, label: async () => {} };

/**
 * Undefined unless the current model uses outside scores. The function that it returns needs no
 * database: it trains without those, and predicts by dialog id, out of fold for the rated ones.
 */
export async function modelWithoutJudge(
  workspace: Workspace,
  scope: Scope,
): Promise<(() => Map<number, NewPrediction>) | undefined> {
  const { db, extensions } = workspace;
  const { labeller } = (await findModel(workspace, scope)) ?? {};
  if (!labeller?.scoreNames?.length || !isKnownMethod(labeller.method, extensions))
    return undefined;
  if (!(await canLearnTarget(db, scope))) return undefined;
  const learner = learnerOf(labeller, extensions);
  const setFor = await trainingSets(workspace, scope, learner, DEFAULT_SEED, NO_SHARDS);
  const judged = await setFor(targetOf(scope.questionnaire));
  const unjudged = <Kind extends Example>(examples: readonly Kind[]) =>
    examples.map((example) => ({ ...example, scores: undefined }));
  const [labelled, unlabelled] = [unjudged(judged.labelled), unjudged(judged.unlabelled)];
  const set = { ...judged, labelled, unlabelled, scored: [], scoreNames: [] };
  return () => {
    const fit = preparedFit(learner, set);
    const rows = [
      ...predictionRows(labeller, labelled, outOfFold(set, holdOut(learner, set, fit)), true),
      ...predictionRows(labeller, unlabelled, learner.predict(fit(set), unlabelled), false),
    ];
    return new Map(rows.map((row) => [row.dialogId, row]));
  };
}
