import { chunks, sumOf } from '@dialometer/core/collections';
import type { Random } from '@dialometer/core/random';
import type { HitDialog } from '@dialometer/store/batches/hits';
import { type DialogTimes, secondsForHit } from './work-time.ts';

export interface Mix {
  /** At most. */
  readonly dialogsPerHit: number;
  /** Both of these are for each HIT. Gold dialogs come on top of the others. */
  readonly gold: number;
  readonly checks: number;
}

/** The dialogs of a set go into one HIT where they fit, so that one person compares them. */
export function composeHits(
  sets: readonly (readonly number[])[],
  goldIds: readonly number[],
  mix: Mix,
  random: Random,
): HitDialog[][] {
  // In rotation, so that a rater who does several HITs meets the same gold dialog late.
  const rotation = random.shuffle(goldIds);
  const goldAt = (turn: number) => rotation[turn % rotation.length] as number;

  return packIntoHits(sets, mix.dialogsPerHit).map((dialogIds, hit) => {
    const dialogs = dialogIds.map((dialogId) => ({ dialogId, gold: false, attentionCheck: false }));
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

export function withPartners(
  hit: readonly HitDialog[],
  pairs: ReadonlyMap<number, number | undefined>,
): HitDialog[] {
  return hit.map((slot) => ({ ...slot, otherDialogId: pairs.get(slot.dialogId) }));
}

/** Makes few HITs that are as even as the sets allow, since they all earn the same. */
function packIntoHits(sets: readonly (readonly number[])[], most: number): number[][] {
  const pieces = sets.flatMap((set) => [...chunks(set, most)]);
  const count = Math.ceil(sumOf(pieces, ({ length }) => length) / most);
  // The HITs so far, by how many dialogs they have. The largest piece goes to the emptiest HIT.
  const bySize: number[][][] = Array.from({ length: most + 1 }, () => []);
  const hits = Array.from({ length: count }, (): number[] => []);
  bySize[0] = hits.toReversed();
  for (const piece of pieces.toSorted((a, b) => b.length - a.length)) {
    const withRoom = bySize.find(({ length }, size) => length > 0 && size + piece.length <= most);
    const hit = withRoom?.pop() ?? [];
    if (!withRoom) hits.push(hit);
    hit.push(...piece);
    bySize[hit.length]?.push(hit);
  }
  return hits;
}

/**
 * Reassigns the dialogs so that the HITs take about as long as each other, since all earn what the
 * longest does. In each pass, the shortest HITs get the longest dialogs that are left.
 */
export function evenOut(
  hits: readonly (readonly HitDialog[])[],
  times: DialogTimes,
  random: Random,
): HitDialog[][] {
  const isMovable = ({ dialogId, gold }: HitDialog) => !gold && !times.get(dialogId)?.pinned;
  const secondsOf = (dialogId: number) => times.get(dialogId)?.seconds ?? 0;
  const left = hits
    .flat()
    .filter(isMovable)
    .map(({ dialogId }) => dialogId)
    .sort((a, b) => secondsOf(a) - secondsOf(b));
  const filling = hits.map((hit) => {
    const slots = hit.map((slot) => ({ ...slot }));
    // In random order, or every HIT would open with its longest dialog.
    const free = random.shuffle(slots.filter(isMovable));
    const fixed = hit.filter((slot) => !isMovable(slot));
    return { slots, free, seconds: secondsForHit(fixed, times) };
  });
  while (left.length > 0) {
    for (const hit of filling.toSorted((a, b) => a.seconds - b.seconds)) {
      const slot = hit.free.pop();
      if (!slot) continue;
      slot.dialogId = left.pop() as number;
      hit.seconds += secondsOf(slot.dialogId);
    }
  }
  return filling.map(({ slots }) => slots);
}
