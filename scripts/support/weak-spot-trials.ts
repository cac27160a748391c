import { DEFAULT_SYSTEM, type Dialog } from '@dialometer/core/dialog';
import { findWeakSpots } from '@dialometer/pipeline/diagnosis/weak-spots';
import { sampleOfTrial, type TrialDialog } from './score-trials.ts';

export const GOOD_OR_BAD = { min: 0, max: 1, threshold: 0.5 };

/** Searches made-up ratings with the product's own code, and no database. */
export function searchTrial(
  dialogs: readonly (Omit<TrialDialog, 'system'> & { dialog: Dialog })[],
) {
  const sample = sampleOfTrial(
    dialogs.map((one) => {
      const { system = DEFAULT_SYSTEM, user, task, meta, turns } = one.dialog;
      return { system, user, task: task ?? (meta?.task as string), turns: turns.length, ...one };
    }),
    false,
  );
  const searched = sample.map((scored) => ({ ...scored, dialog: dialogs[scored.id]!.dialog }));
  return { searched, ...findWeakSpots(searched, GOOD_OR_BAD) };
}
