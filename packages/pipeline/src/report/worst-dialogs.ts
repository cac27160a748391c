import type { Period } from '@dialometer/store/period';
import { worstLabelled } from '@dialometer/store/report/labelled-dialogs';
import type { Scope } from '../scope/scope.ts';

import { targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ShownDialog } from './shown-dialogs.ts';
import { shownDialogs } from './shown-dialogs.ts';

const WORST = 10;

/** Half by people's ratings and half by the model's, as far as each has enough. */
export async function worstDialogs(
  workspace: Workspace,
  scope: Scope,
  period: Period,
): Promise<ShownDialog[]> {
  const target = targetKeyOf(scope);
  const human = await worstLabelled(workspace.db, target, 'human', WORST, period);
  const model = await worstLabelled(workspace.db, target, 'model', WORST, period);
  const fromPeople = human.slice(0, Math.max(WORST / 2, WORST - model.length));
  return shownDialogs(workspace, scope, [...fromPeople, ...model].slice(0, WORST));
}
