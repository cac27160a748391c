import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Random } from '@dialometer/core/random';

/** Items that have all had the same chance to be drawn so far. */
export interface Pool<Item> {
  /** Those that are still to be had, and how many more were drawn earlier. */
  readonly items: readonly Item[];
  readonly drawn: number;
}

/**
 * A simple random sample from each pool, equally many from each system and `size` in all, as sets
 * that belong together. Items of one task share their random number across systems (Ohlsson 1995),
 * so that the systems give the same tasks. Within a system, each has a number of its own, so that
 * the sample spans many tasks.
 */
export function coordinatedSample<Item extends { readonly task?: string | null | undefined }>(
  systems: readonly (readonly Pool<Item>[])[],
  size: number,
  random: Random,
): Item[][] {
  const sizes = systems.map((pools) => sumOf(pools, ({ items }) => items.length));
  const totals = equalAllocation(sizes, size);
  const shared = new Map<string, number>();
  const taken = systems.flatMap((pools, system) => {
    const trials = new Map<string, number>();
    const numbered = (item: Item) => {
      const own = random.uniform();
      if (item.task == null) return { item, number: own };
      const trial = trials.get(item.task) ?? 0;
      trials.set(item.task, trial + 1);
      const key = `${trial} ${item.task}`;
      if (!shared.has(key)) shared.set(key, own);
      return { item, number: shared.get(key)! };
    };
    return catchingUp(pools, totals[system]!).flatMap((count, at) =>
      random
        .shuffle(pools[at]!.items)
        .map(numbered)
        .sort((a, b) => a.number - b.number)
        .slice(0, count),
    );
  });
  const sets = groupBy(taken, ({ number }) => number).values();
  return random.shuffle(Array.from(sets, (set) => random.shuffle(set.map(({ item }) => item))));
}

/**
 * Gives each further item to the pool where it lowers the variance most (Wright 2012). So dialogs
 * that came after the last draw are taken first, until they are sampled as densely as the others.
 */
function catchingUp(pools: readonly Pool<unknown>[], total: number): number[] {
  const counts = pools.map(() => 0);
  const gainOf = ({ items, drawn }: Pool<unknown>, at: number) => {
    const sampled = drawn + counts[at]!;
    // A pool without a sample has a finite gain too, so that the largest of them comes first.
    const gain = (items.length + drawn) ** 2 / Math.max(sampled * (sampled + 1), 1e-12);
    return counts[at]! < items.length ? gain : -1;
  };
  for (let given = 0; given < total; given++) {
    const gains = pools.map(gainOf);
    counts[gains.indexOf(Math.max(...gains))]!++;
  }
  return counts;
}

/**
 * Shares `total` equally among strata, since each is to be measured equally well. What a small
 * stratum cannot take goes to the others, and the larger strata get the remainder.
 */
export function equalAllocation(sizes: readonly number[], total: number): number[] {
  const smallestFirst = [...sizes.keys()].sort((a, b) => sizes[a]! - sizes[b]!);
  const counts = sizes.map(() => 0);
  let left = total;
  for (const [served, stratum] of smallestFirst.entries()) {
    counts[stratum] = Math.min(sizes[stratum]!, Math.floor(left / (sizes.length - served)));
    left -= counts[stratum];
  }
  return counts;
}
