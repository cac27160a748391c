import { createMasker } from '@dialometer/crowd/masking/masker';
import { metaStandIns } from '@dialometer/crowd/masking/meta-values';
import { type ShownTurn, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import type { Reason } from '@dialometer/ssl/learner';
import { WORDING } from '@dialometer/ssl/prior-informed/reasons';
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
    // The wording as a whole tops every list, and names nothing.
    reasons: (reasons.get(dialog.rowId) ?? []).filter(({ feature }) => feature !== WORDING),
  }));
}

const MOST_FACTS = 40;

/** A dialog's time, task and `meta`, with stand-ins for private values. */
export async function factsAbout({ db, settings }: Workspace, rowId: number) {
  const [dialog] = await dialogsByRowId(db, [rowId]);
  const { startedAt, task, meta } = dialog ?? {};
  const facts = Object.entries({ started: startedAt, task, ...meta });
  return facts.slice(0, MOST_FACTS).flatMap(([name, value]) => {
    if (value == null) return [];
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const standIn = value !== startedAt && metaStandIns(name, [text], settings.masking).get(text);
    return [[name, standIn || text] as const];
  });
}
