import { latestRun } from '@dialometer/store/runs';
import { type Scope, scopeKeyOf } from '../scope/scope.ts';
import type { ShardOptions } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { stalenessOf } from './staleness.ts';

export interface UpdateOptions extends ShardOptions {
  /** Train also where nothing has been trained yet. */
  readonly label?: boolean;
}

/** Repeats the validation and the labelling if they are stale, with their last settings. */
export async function bringUpToDate(
  workspace: Workspace,
  scope: Scope,
  { label = false, threads }: UpdateOptions = {},
): Promise<void> {
  const { validationStale, modelStale } = await stalenessOf(workspace, scopeKeyOf(scope));
  if (validationStale) {
    await (await import('../validation/validate-labels.ts')).validateAgain(workspace, scope);
  }
  const last = await latestRun(workspace.db, scopeKeyOf(scope), 'training', 'labelling');
  if (last ? validationStale || modelStale : label) {
    await (await import('../labelling/autolabel.ts')).labelAgain(workspace, scope, { threads });
  }
}
