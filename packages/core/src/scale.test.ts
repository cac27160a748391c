import { expect, test } from 'vitest';
import { isGood, orientedScale, scaleOf } from './scale.ts';

const options = (...values) => values.map((value) => ({ value, label: `${value}` }));
const question = { id: 'q', prompt: '?' };

test('on an ordinal scale, good starts midway between goodFrom and the option below', () => {
  const scale = scaleOf({ ...question, type: 'ordinal', options: options(0, 1, 5), goodFrom: 5 });
  expect(scale).toEqual({ min: 0, max: 5, levels: [0, 1, 5], threshold: 3 });
});

test('on an interval, good starts at goodFrom', () => {
  expect(scaleOf({ ...question, type: 'interval', min: 0, max: 100, goodFrom: 50 }).threshold).toBe(
    50,
  );
});

test('answers that are not numbers have no scale', () => {
  expect(scaleOf({ ...question, type: 'text' })).toBeUndefined();
  expect(scaleOf({ ...question, type: 'nominal', options: options('a', 'b') })).toBeUndefined();
});

test('a mean that reaches the threshold but for rounding is good', () => {
  expect(0.7 + 0.1).toBeLessThan(0.8);
  expect(isGood(0.7 + 0.1, 0.8)).toBe(true);
  expect(isGood(0.799, 0.8)).toBe(false);
});

test('where lower is better, good lies below the threshold, and orienting mirrors the scale', () => {
  const options = [1, 2, 3, 5].map((value) => ({ value, label: `${value}` }));
  const scale = scaleOf({ id: 'grade', prompt: '?', type: 'ordinal', options, goodUpTo: 2 });
  expect(scale).toMatchObject({ threshold: 2.5, lowerIsBetter: true });
  expect([2, 2.5, 3].map((rating) => isGood(rating, 2.5, true))).toEqual([true, true, false]);
  expect(orientedScale(scale)).toEqual({ min: 1, max: 5, levels: [1, 3, 4, 5], threshold: 3.5 });
});
