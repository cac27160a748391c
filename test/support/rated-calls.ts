import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { type SimulatedDialog, simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';

/** Imports simulated calls, and the true ratings of the first few as validated human labels. */
export async function importRatedCalls(
  workspace: Workspace,
  corpus: string,
  count: number,
  rated: number,
) {
  const calls = [...simulatedDialogs({ count, seed: 7 })];
  await importDialogs(workspace, { corpus, dialogs: calls.map(({ dialog }) => dialog) });
  if (rated > 0) await rateTruly(workspace, corpus, calls.slice(0, rated));
  return calls;
}

export async function rateTruly(workspace: Workspace, corpus: string, calls: SimulatedDialog[]) {
  const ratings = calls.map(({ dialog, trueRating }) => ({
    dialogId: dialog.id,
    question: 'success',
    value: trueRating,
  }));
  await importRatings(workspace, { corpus, ratings });
  await validateLabels(workspace, { corpus });
}
