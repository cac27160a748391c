import { DEFAULT_SEED } from '@dialometer/core/random';
import { interactionFeatures } from '@dialometer/ssl/engelbrecht/features';
import { fitParadise, type Paradise } from '@dialometer/ssl/engelbrecht/paradise';
import { targetOf } from '@dialometer/store/questionnaires';
import { labelledExamples } from '../labelling/human-labels.ts';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { experimentLabels } from './experiment-labels.ts';

export interface ParadiseResult extends Paradise {
  readonly corpus: string;
  readonly question: string;
}

/** Which interaction parameters go with the rating, by linear regression on the human labels. */
export async function paradise(
  workspace: Workspace,
  options: ScopeOptions = {},
): Promise<ParadiseResult> {
  const scope = await resolveScope(workspace, options);
  const human = await experimentLabels(workspace, scope, DEFAULT_SEED);
  const examples = await labelledExamples(workspace.db, { features: interactionFeatures }, human);
  const question = targetOf(scope.questionnaire).id;
  return { corpus: scope.corpus.name, question, ...fitParadise(examples) };
}
