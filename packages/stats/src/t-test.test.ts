import { valueOrNull } from '@dialometer/core/statistic';
import { expect, it } from 'vitest';
import { standardError } from './mean.ts';
import { pearson } from './pearson.ts';
import { pairedTTest } from './t-test.ts';

// Hours of sleep gained under two drugs (Student 1908). The expected figures are SciPy's.
const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

it("matches SciPy on Student's sleep data", () => {
  expect(valueOrNull(pairedTTest(first, second))).toEqual({
    difference: expect.closeTo(-1.58, 9),
    t: expect.closeTo(-4.062128, 5),
    degreesOfFreedom: 9,
    p: expect.closeTo(0.00283289, 7),
  });
  expect(valueOrNull(pearson(first, second))).toBeCloseTo(0.7951702, 6);
  expect(valueOrNull(standardError(first))).toBeCloseTo(0.5657345, 6);
});

it('defines nothing where nothing varies', () => {
  expect(pairedTTest([1], [2]).defined).toBe(false);
  expect(
    pairedTTest(
      first,
      first.map((hours) => hours + 0.1),
    ).defined,
  ).toBe(false);
  expect(pearson([0.1, 0.1, 0.1], [1, 2, 3]).defined).toBe(false);
});
