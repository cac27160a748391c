import { sumOf } from '@dialometer/core/collections';
import type { DialogGroup } from '@dialometer/store/scores/dialog-groups';

/** The counts of a `Score`, and the dialogs that no random draw has taken. */
export function countsOf(groups: readonly DialogGroup[]) {
  const dialogs = sumOf(groups, (group) => group.dialogs);
  const counts = { dialogs, rated: 0, sampled: 0, waiting: 0 };
  for (const [, , , rating, drawn] of groups.flatMap(({ known }) => known)) {
    if (rating !== null) counts.rated++;
    if (drawn) counts[rating === null ? 'waiting' : 'sampled']++;
  }
  return { ...counts, undrawn: dialogs - counts.sampled - counts.waiting };
}
