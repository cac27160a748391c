import { createMasker } from '@dialometer/crowd/masking/masker';
import { type ShownTurn, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import type { Reason } from '@dialometer/ssl/learner';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import type { LabelledDialog } from '@dialometer/store/report/labelled-dialogs';
import { labelledDialogs } from '@dialometer/store/report/labelled-dialogs';
import { reasonsFor } from '../labelling/explain.ts';
import type { Scope } from '../scope/scope.ts';
import { targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface ShownDialog extends LabelledDialog {
  /** Masked, and without recordings. */
  readonly turns: readonly ShownTurn[];
  /** What moved the model most, strongest first. */
  readonly reasons: readonly Reason[];
}

export async function shownDialogs(
  workspace: Workspace,
  scope: Scope,
  rowIds: readonly number[],
): Promise<ShownDialog[]> {
  const { db, settings } = workspace;
  const masker = createMasker(settings.masking);
  const reasons = await reasonsFor(workspace, scope, rowIds);
  const turns = new Map(
    (await dialogsByRowId(db, rowIds)).map((dialog) => [
      dialog.rowId,
      shownDialog(dialog, masker).turns,
    ]),
  );
  return (await labelledDialogs(db, targetKeyOf(scope).questionId, rowIds)).map((dialog) => ({
    ...dialog,
    turns: (turns.get(dialog.rowId) ?? []).map(({ audio: _, ...turn }) => turn),
    reasons: reasons.get(dialog.rowId) ?? [],
  }));
}
