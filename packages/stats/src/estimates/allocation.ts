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
  // The numbers of each task's trials, and how many of them the latest system has had.
  const tasks = new Map<string, { numbers: number[]; system: number; trials: number }>();
  function numberOf({ task }: Item, system: number): number {
    const own = random.uniform();
    if (task == null) return own;
    const known = tasks.get(task);
    if (!known) {
      tasks.set(task, { numbers: [own], system, trials: 1 });
      return own;
    }
    known.trials = known.system === system ? known.trials + 1 : 1;
    known.system = system;
    if (known.trials > known.numbers.length) known.numbers.push(own);
    return known.numbers[known.trials - 1]!;
  }
  const taken = systems.flatMap((pools, system) =>
    catchingUp(pools, totals[system]!).flatMap((count, at) => {
      const items = random.shuffle(pools[at]!.items);
      const numbers = Float64Array.from(items, (item) => numberOf(item, system));
      return placesOfLowest(numbers, count).map((place) => ({
        item: items[place]!,
        number: numbers[place]!,
      }));
    }),
  );
  const sets = groupBy(taken, ({ number }) => number).values();
  return random.shuffle(Array.from(sets, (set) => random.shuffle(set.map(({ item }) => item))));
}

/** Lowest first. */
function placesOfLowest(numbers: Float64Array, count: number): number[] {
  const highest = numbers.toSorted()[count - 1] ?? -Infinity;
  const places: number[] = [];
  for (let place = 0; place < numbers.length; place++)
    if (numbers[place]! <= highest) places.push(place);
  return places.sort((a, b) => numbers[a]! - numbers[b]!).slice(0, count);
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
