import type { Advice } from '@dialometer/core/advice';
import { warn } from '@dialometer/core/reporter';
import { latestRun } from '@dialometer/store/runs';
import type { Scope } from '../scope/scope.ts';
import type { ShardOptions } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { stalenessOf } from './staleness.ts';

export interface UpdateOptions extends ShardOptions {
  /** Train also where nothing has been trained yet. */
  readonly label?: boolean;
}

/**
 * Repeats the validation and the labelling if they are stale, with their last settings. If a model
 * has to stay stale, it warns, and returns the warning.
 */
export async function bringUpToDate(
  workspace: Workspace,
  scope: Scope,
  { label = false, threads }: UpdateOptions = {},
): Promise<Advice | undefined> {
  const { validationStale, modelStale } = await stalenessOf(workspace, scope);
  if (validationStale) {
    await (await import('../validation/validate-labels.ts')).validateAgain(workspace, scope);
  }
  const last = await latestRun(workspace.db, scope, 'training', 'labelling');
  if (last ? !validationStale && !modelStale : !label) return undefined;
  const { labelAgain } = await import('../labelling/autolabel.ts');
  const warning = await labelAgain(workspace, scope, { threads });
  if (warning) warn(workspace.reporter, warning);
  return warning;
}
