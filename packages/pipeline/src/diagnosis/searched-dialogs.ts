import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import { boundedSample, DEFAULT_SEED } from '@dialometer/core/random';
import { isGood, type Scale } from '@dialometer/core/scale';
import { isRated, type ScoredDialog } from '../scores/population.ts';

/** A scale with good and bad. */
export type GoodScale = Scale & { readonly threshold: number };

export interface SearchedDialog extends ScoredDialog {
  /** Unmasked. */
  readonly dialog: Dialog;
  /** The failures that its raters ticked. */
  readonly tags?: readonly string[];
}

/** Of the rated dialogs, and again of the others. */
const MOST_SEARCHED = 3000;
const FEWEST_OF_A_SYSTEM = 100;

/** A bounded sample, in which each dialog weighs as much as those that it stands for. */
export function dialogsToSearch(dialogs: readonly ScoredDialog[]): ScoredDialog[] {
  const parts = groupBy(dialogs, ({ ratings }) => ratings.length > 0).values();
  const sample = [...parts].flatMap((part) =>
    [...groupBy(part, ({ system }) => system).values()].flatMap((own) => {
      const share = Math.ceil((MOST_SEARCHED * own.length) / part.length);
      const kept = boundedSample(own, Math.max(FEWEST_OF_A_SYSTEM, share), DEFAULT_SEED);
      const ratio = own.length / kept.length;
      return kept.map((dialog) => ({ ...dialog, weight: dialog.weight * ratio }));
    }),
  );
  return sample.sort((a, b) => a.index - b.index);
}

/** The share of its ratings that call a dialog good or, without any, the model's chance of that. */
export function goodnessOf(dialog: ScoredDialog, scale: GoodScale): number | undefined {
  if (!isRated(dialog)) return dialog.pGood;
  const { threshold, lowerIsBetter } = scale;
  const good = sumOf(dialog.ratings, ({ value }) =>
    Number(isGood(value, threshold, lowerIsBetter)),
  );
  return good / dialog.ratings.length;
}

export const weightOf = (dialogs: readonly ScoredDialog[]) =>
  sumOf(dialogs, ({ weight }) => weight);
