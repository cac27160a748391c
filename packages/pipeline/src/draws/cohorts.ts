import { groupBy } from '@dialometer/core/collections';
import type { RandomDrawSummary } from '@dialometer/store/draws/reach';

/** Dialogs of one system that the same draws could reach, and so had the same chance to be drawn. */
export interface Cohort<Dialog> {
  /** Undefined where no draw could. */
  readonly firstDraw: RandomDrawSummary | undefined;
  readonly dialogs: Dialog[];
}

/** The dialogs must be in order of their ids. */
export function cohortsOf<Dialog extends { readonly id: number }>(
  system: string,
  dialogs: readonly Dialog[],
  draws: readonly RandomDrawSummary[],
): Cohort<Dialog>[] {
  const own = draws.filter(({ systems }) => systems.includes(system));
  // The ends of all frames cut the ids into stretches, and each draw splits the cohorts of those.
  const ends = [...new Set(own.flatMap(({ frame }) => frame.flat()))].sort((a, b) => a - b);
  const placeOf = new Map(ends.map((end, place) => [end, place]));
  type Reach = Pick<Cohort<Dialog>, 'firstDraw'>;
  const unreached: Reach = { firstDraw: undefined };
  const stretches = ends.map(() => unreached);
  for (const draw of own) {
    const splits = new Map<Reach, Reach>();
    for (const [start, end] of draw.frame) {
      for (let place = placeOf.get(start) as number; ends[place] !== end; place++) {
        const before = stretches[place] as Reach;
        const after = splits.get(before) ?? { firstDraw: before.firstDraw ?? draw };
        splits.set(before, after);
        stretches[place] = after;
      }
    }
  }
  let place = -1;
  const byReach = groupBy(dialogs, ({ id }) => {
    while ((ends[place + 1] ?? Infinity) <= id) place++;
    return stretches[place] ?? unreached;
  });
  return Array.from(byReach, ([{ firstDraw }, members]) => ({ firstDraw, dialogs: members }));
}
