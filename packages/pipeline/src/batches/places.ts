// A platform that sends raters to our page recruits for the batch as a whole and refills places by
// itself, so its places and the work on our page can drift apart.

import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Attempt } from '@dialometer/store/batches/attempts';
import type { HitProgress } from '@dialometer/store/batches/hits';

/**
 * How many more raters the study will bring than there is work for. It is positive after someone
 * finished and then lost their place, and negative after someone handed in without working.
 */
export function surplusRecruits(
  ordered: number,
  hits: readonly HitProgress[],
  attempts: readonly Attempt[],
): number {
  return ordered - attempts.filter(usesUpAPlace).length - sumOf(hits, openPlacesOf);
}

function usesUpAPlace({ submission, work }: Attempt): boolean {
  if (submission?.extraPlace) return false;
  const status = submission?.status ?? 'working';
  return status === 'submitted' || status === 'approved' || (status === 'working' && work !== null);
}

/** The places that a HIT needs, beyond its open ones, to give each dialog `raters` used ratings. */
export function shortfallOf(hit: HitProgress, raters: number): number {
  if (hit.lapsed) return 0;
  const fewestUsed = Math.min(raters, ...unblockedCounts(hit));
  return Math.max(0, raters - fewestUsed - openPlacesOf(hit));
}

function openPlacesOf({ places, finished }: HitProgress): number {
  return places - finished;
}

/** How many used ratings each dialog has, but for those whose further ratings would be excluded too. */
function unblockedCounts({ used, blockedBy }: HitProgress): number[] {
  return used.filter((_, index) => !blockedBy[index]);
}

/** The dialogs that stay short of ratings, by the rule that keeps excluding them. */
export function blockedDialogs(hits: readonly HitProgress[], raters: number) {
  const rules = hits.flatMap(({ used, blockedBy }) =>
    used.flatMap((count, index) => (count < raters && blockedBy[index]) || []),
  );
  return Array.from(groupBy(rules, String), ([rule, { length }]) => ({ rule, dialogs: length }));
}

/** Gives `count` further places, each to the HIT that has the fewest used ratings to expect. */
export function spreadPlaces(hits: readonly HitProgress[], count: number) {
  const shares = hits
    .filter(({ used }) => used.length > 0)
    .map((hit) => {
      const least = Math.min(...unblockedCounts(hit));
      return { id: hit.id, added: 0, expected: least + openPlacesOf(hit) };
    });
  for (let given = 0; given < count && shares.length > 0; given++) {
    const neediest = shares.reduce((a, b) => (b.expected < a.expected ? b : a));
    neediest.added++;
    neediest.expected++;
  }
  return shares.filter(({ added }) => added > 0);
}
