import type { Random } from '@dialometer/core/random';

/** A simple random sample from each pool, `size` items in all. */
export function stratifiedSample<Item>(
  pools: readonly (readonly Item[])[],
  size: number,
  random: Random,
): Item[][] {
  const counts = equalAllocation(
    pools.map(({ length }) => length),
    size,
  );
  return pools.map((pool, index) => random.sample(pool, counts[index]!));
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
