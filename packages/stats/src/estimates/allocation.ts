import { groupBy } from '@dialometer/core/collections';
import type { Random } from '@dialometer/core/random';

/**
 * A simple random sample from each pool, `size` items in all, as sets that belong together. Items
 * of one task share their random number across pools (Ohlsson 1995), so that the pools give the
 * same tasks. Within a pool, each has a number of its own, so that the sample spans many tasks.
 */
export function coordinatedSample<Item extends { readonly task?: string | null | undefined }>(
  pools: readonly (readonly Item[])[],
  size: number,
  random: Random,
): Item[][] {
  const counts = equalAllocation(
    pools.map(({ length }) => length),
    size,
  );
  const shared = new Map<string, number>();
  const taken = pools.flatMap((pool, index) => {
    const trials = new Map<string, number>();
    const numbered = random.shuffle(pool).map((item) => {
      const own = random.uniform();
      if (item.task == null) return { item, number: own };
      const trial = trials.get(item.task) ?? 0;
      trials.set(item.task, trial + 1);
      const key = `${trial} ${item.task}`;
      if (!shared.has(key)) shared.set(key, own);
      return { item, number: shared.get(key)! };
    });
    return numbered.sort((a, b) => a.number - b.number).slice(0, counts[index]);
  });
  const sets = groupBy(taken, ({ number }) => number).values();
  return random.shuffle(Array.from(sets, (set) => random.shuffle(set.map(({ item }) => item))));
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
