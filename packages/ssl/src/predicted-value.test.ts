import { expect, test } from 'vitest';
import { predictedValue, valueRule } from './predicted-value.ts';

const fivePoints = { min: 1, max: 5, levels: [1, 2, 3, 4, 5], threshold: 3.5 };
const rated = (...ratings) => ratings.map((rating) => ({ rating, good: rating >= 4 }));

test('the value is the nearest option on the side of the label', () => {
  const rule = valueRule(fivePoints, []);
  expect(predictedValue(rule, 0.9, 4.6)).toBe(5);
  expect(predictedValue(rule, 0.55, 3.2)).toBe(4);
  expect(predictedValue(rule, 0.45, 3.8)).toBe(3);
});

test('without an expected rating, it is what is typical of the class', () => {
  const rule = valueRule(fivePoints, rated(1, 1, 2, 4, 5, 5));
  expect([predictedValue(rule, 0.2), predictedValue(rule, 0.8)]).toEqual([1, 5]);
});

test('on an interval it stays within the scale and on the side of the label', () => {
  const rule = valueRule({ min: 0, max: 100, threshold: 50 }, []);
  expect(predictedValue(rule, 0.9, 104)).toBe(100);
  expect(predictedValue(rule, 0.3, 31.23456)).toBe(31.23);
  expect(predictedValue(rule, 0.49, 52)).toBeLessThan(50);
});
