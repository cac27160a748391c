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
  const openWork = sumOf(hits, ({ places, finished }) => places - finished);
  return ordered - attempts.filter(usesUpAPlace).length - openWork;
}

function usesUpAPlace({ submission, work }: Attempt): boolean {
  if (submission?.extraPlace) return false;

  const status = submission?.status ?? 'working';
  return status === 'submitted' || status === 'approved' || (status === 'working' && work !== null);
}

/** The places that a HIT needs, beyond its open ones, to give each dialog `raters` used ratings. */
export function shortfallOf(hit: HitProgress, raters: number): number {
  if (hit.lapsed) return 0;
  return Math.max(0, raters - Math.min(raters, ...attainable(hit)) - (hit.places - hit.finished));
}

/** The used ratings of the dialogs for which more raters would not just be excluded again. */
function attainable({ used, blockedBy }: HitProgress): number[] {
  return used.filter((_, index) => !blockedBy[index]);
}

/** The dialogs that stay short of ratings, by the rule that keeps excluding them. */
export function blockedDialogs(hits: readonly HitProgress[], raters: number) {
  const rules = hits.flatMap(({ used, blockedBy }) =>
    used.flatMap((count, index) => (count < raters && blockedBy[index]) || []),
  );
  return Array.from(groupBy(rules, String), ([rule, { length }]) => ({ rule, dialogs: length }));
}

/** Deals out `count` further places, each to the HIT that has the fewest used ratings to expect. */
export function spreadPlaces(hits: readonly HitProgress[], count: number) {
  const shares = hits
    .filter(({ used }) => used.length > 0)
    .map((hit) => {
      const least = Math.min(...attainable(hit));
      return { id: hit.id, added: 0, expected: least + hit.places - hit.finished };
    });
  for (let dealt = 0; dealt < count && shares.length > 0; dealt++) {
    const neediest = shares.reduce((a, b) => (b.expected < a.expected ? b : a));
    neediest.added++;
    neediest.expected++;
  }
  return shares.filter(({ added }) => added > 0);
}
