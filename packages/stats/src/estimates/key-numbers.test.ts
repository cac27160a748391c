import { seededRandom } from '@dialometer/core/random';
import { expect, test } from 'vitest';
import { KeyNumbers } from './key-numbers.ts';

test.each([0, 1, 2, 64, 5000])('numbers %i keys as a Map would', (count) => {
  const random = seededRandom(count);
  const anyKey = () => (random.below(80) - 40) * 2 ** 26 + random.below(80);
  const [numbers, expected] = [new KeyNumbers(count), new Map()];
  for (const key of Array.from({ length: count }, anyKey)) {
    if (!expected.has(key)) expected.set(key, expected.size);
    expect(numbers.add(key)).toBe(expected.get(key));
  }
  expect([...numbers.keys]).toEqual([...expected.keys()]);
  for (const key of Array.from({ length: 200 }, anyKey))
    expect(numbers.numberOf(key)).toBe(expected.get(key) ?? -1);
});
