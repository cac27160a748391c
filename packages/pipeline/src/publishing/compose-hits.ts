import type { Random } from '@dialometer/core/random';
import type { HitDialog } from '@dialometer/store/batches/hits';

export interface Mix {
  /** At most. */
  readonly dialogsPerHit: number;
  /** Both of these are for each HIT. Gold dialogs come on top of the others. */
  readonly gold: number;
  readonly checks: number;
}

/** HITs differ in size by one dialog at most, since they all earn the same. */
export function composeHits(
  dialogIds: readonly number[],
  goldIds: readonly number[],
  mix: Mix,
  random: Random,
): HitDialog[][] {
  const count = Math.ceil(dialogIds.length / mix.dialogsPerHit);
  const boundary = (hit: number) => Math.ceil((hit * dialogIds.length) / count);
  // In rotation, so that a rater who does several HITs meets the same gold dialog late.
  const rotation = random.shuffle(goldIds);
  const goldAt = (turn: number) => rotation[turn % rotation.length] as number;

  return Array.from({ length: count }, (_, hit) => {
    const dialogs = dialogIds
      .slice(boundary(hit), boundary(hit + 1))
      .map((dialogId) => ({ dialogId, gold: false, attentionCheck: false }));
    for (let added = 0; added < mix.gold; added++) {
      const dialog = {
        dialogId: goldAt(hit * mix.gold + added),
        gold: true,
        attentionCheck: false,
      };
      dialogs.splice(random.below(dialogs.length + 1), 0, dialog);
    }
    for (const dialog of random.sample(dialogs, mix.checks)) dialog.attentionCheck = true;
    return dialogs;
  });
}
