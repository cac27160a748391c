import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** The only source of randomness in computations: the same seed gives the same stream. */
export interface Random {
  /** In [0, 1). */
  uniform(): number;
  /** In [0, bound). */
  below(bound: number): number;
  normal(): number;
  pick<Item>(items: readonly Item[]): Item;
  /** Up to `count` different items, in random order. */
  sample<Item>(items: readonly Item[], count: number): Item[];
  shuffle<Item>(items: readonly Item[]): Item[];
}

export const DEFAULT_SEED = 1;

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds start out with similar outputs; a jump separates them.
  generator.jump();

  const uniform = () => uniformFloat64(generator);
  const below = (bound: number) => uniformInt(generator, 0, bound - 1);

  function sample<Item>(items: readonly Item[], count: number): Item[] {
    const pool = [...items];
    const size = Math.min(count, pool.length);
    for (let next = 0; next < size; next++) {
      const chosen = next + below(pool.length - next);
      [pool[next], pool[chosen]] = [pool[chosen] as Item, pool[next] as Item];
    }
    return pool.slice(0, size);
  }

  return {
    uniform,
    below,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item,
    sample,
    shuffle: (items) => sample(items, items.length),
  };
}

/** At most `limit` of the items, the same ones for the same seed, and in their own order. */
export function boundedSample<Item>(items: readonly Item[], limit: number, seed: number): Item[] {
  if (items.length <= limit) return [...items];
  const chosen = new Set(seededRandom(seed).sample(items, limit));
  return items.filter((item) => chosen.has(item));
}
