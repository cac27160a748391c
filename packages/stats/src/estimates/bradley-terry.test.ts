import { expect, it } from 'vitest';
import { bradleyTerry } from './bradley-terry.ts';
import { wilson } from './intervals.ts';
import { balanceSides } from './side-bias.ts';

const met = (first: string, second: string, wins: number, losses: number, ties = 0) =>
  [...Array(wins).fill(1), ...Array(losses).fill(0), ...Array(ties).fill(0.5)].map((outcome) => ({
    first,
    second,
    outcome,
    weight: 1,
    task: undefined,
    rater: undefined,
  }));

it('finds the strengths that choix does, with unequal match-ups and ties', () => {
  const model = bradleyTerry([
    ...met('a', 'b', 300, 100, 40),
    ...met('c', 'b', 50, 150),
    ...met('a', 'c', 70, 30, 20),
    ...met('d', 'c', 500, 400),
  ]);
  const expected = { a: 0.8735, b: 0.0847, c: -0.5907, d: -0.3675 };
  for (const [system, strength] of Object.entries(expected)) {
    expect(model.strength(system).estimate).toBeCloseTo(strength, 2);
  }
});

it('reduces to Wilson’s interval for two systems', () => {
  const { low, high } = bradleyTerry(met('a', 'b', 60, 40)).chance('a', 'b');
  expect(low).toBeCloseTo(wilson(0.6, 100).low, 2);
  expect(high).toBeCloseTo(wilson(0.6, 100).high, 2);
});

it('leaves doubt about a system that won its few comparisons', () => {
  const model = bradleyTerry(met('a', 'b', 3, 0));
  expect(model.chance('a', 'b').low).toBeLessThan(0.5);
  expect(model.strength('a').high).toBeLessThan(Infinity);
});

it('gains nothing from repeating one task', () => {
  const once = met('a', 'b', 14, 6).map((one, task) => ({ ...one, task }));
  const { low } = bradleyTerry(once.flatMap((one) => Array(10).fill(one))).chance('a', 'b');
  expect(low).toBeLessThan(bradleyTerry(once).chance('a', 'b').low + 0.02);
});

it('keeps systems that never met in groups of their own', () => {
  const model = bradleyTerry([...met('a', 'b', 30, 10), ...met('c', 'd', 20, 20)]);
  expect(model.groups).toEqual([
    ['a', 'b'],
    ['c', 'd'],
  ]);
  expect(model.winRate('c').estimate).toBeCloseTo(0.5);
});

it('does not take a better system that always came first for a bias', () => {
  expect(balanceSides(met('a', 'b', 90, 10))).toMatchObject({
    firstSideWins: { defined: false },
    oneSided: 1,
  });
});
