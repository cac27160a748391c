import { seededRandom } from '@dialometer/core/random';
import { expect, test } from 'vitest';
import { dropsIn } from './change-points.ts';
import { chanceOfNoCrossing, interimCriticalValue, plannedLooks } from './sequential.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const fiveLooks = (criticalAt) =>
  times(5, (at) => ({ size: at + 1, criticalValue: criticalAt(at + 1) }));

// Jennison and Turnbull (2000), Tables 2.1 and 2.3, and Armitage, McPherson and Rowe (1969).
test('the chance of crossing has the tabulated values', () => {
  expect(chanceOfNoCrossing(fiveLooks(() => 2.413))).toBeCloseTo(0.95, 3);
  expect(chanceOfNoCrossing(fiveLooks((look) => 2.04 * Math.sqrt(5 / look)))).toBeCloseTo(0.95, 3);
  expect(chanceOfNoCrossing(fiveLooks(() => 1.96))).toBeCloseTo(1 - 0.142, 2);
});

test('one round is a fixed sample, and several end at the most that may be taken', () => {
  expect(plannedLooks(20)).toEqual([{ size: 20, criticalValue: expect.closeTo(1.96, 2) }]);
  expect(plannedLooks(100).map(({ size }) => size)).toEqual([30, 45, 68, 100]);
});

test('a look after every tenth rating of a batch adds little to its false passes', () => {
  const looks = times(40, (at) => ({
    size: 10 * (at + 1),
    criticalValue: interimCriticalValue((at + 1) / 40),
  }));
  expect((1 - chanceOfNoCrossing(looks)) / 2).toBeLessThan(0.04);
});

const series = (random, count, shareOn) =>
  times(count, (day) => {
    const good = times(10, () => random.uniform() < shareOn(day)).filter(Boolean).length;
    return { mean: good / 10, size: 10, weekday: day % 7 };
  });

test('bad weekends are no drop', () => {
  const alarms = times(200, (seed) =>
    dropsIn(series(seededRandom(seed), 90, (day) => (day % 7 > 4 ? 0.5 : 0.9))),
  );
  expect(alarms.filter(({ length }) => length > 0).length).toBeLessThan(14);
});

test('each of two drops is found with its first day', () => {
  const days = times(60, (day) => ({
    mean: day < 20 ? 0.9 : day < 40 ? 0.6 : 0.2,
    size: 10,
    weekday: day % 7,
  }));
  expect(dropsIn(days)).toEqual([20, 40]);
  expect(dropsIn(days.toReversed())).toEqual([]);
});
