import { expect, it } from 'vitest';
import type { Basis, SystemScores } from '../scores/system-scores.ts';
import { conclusionOf } from './conclusion.ts';

type Triple = readonly [estimate: number | null, low?: number, high?: number];

const figures = ([estimate, low, high]: Triple) => {
  const figure = { estimate, low: low ?? null, high: high ?? null };
  return { goodShare: figure, meanRating: figure };
};

function score(triple: Triple) {
  const [, low] = triple;
  const basis: Basis = low === undefined ? 'model' : 'sample';
  const counts = { dialogs: 1000, rated: 100, sampled: 100, waiting: 0, unreached: 0 };
  return { ...counts, ...figures(triple), basis, humanOnly: figures(triple) };
}

/** Differences are named "a-b", and slices "system@value". */
function conclude(
  systems: Record<string, Triple>,
  differences: Record<string, Triple> = {},
  slices: Record<string, Triple> = {},
) {
  const { headline, detail } = conclusionOf({
    scale: { min: 1, max: 5, threshold: 3.5 },
    confidence: 0.95,
    overall: score(Object.values(systems)[0]!),
    systems: Object.entries(systems).map(([system, triple]) => ({ system, ...score(triple) })),
    ranking: Object.entries(systems)
      .sort(([, a], [, b]) => b.length - a.length || b[0] - a[0])
      .map(([system]) => ({ system })),
    differences: Object.entries(differences).map(([pair, triple]) => {
      const [system, baseline] = pair.split('-');
      return { system, baseline, ...figures(triple) };
    }),
    slices: Object.entries(slices).map(([name, triple]) => {
      const [system, value] = name.split('@');
      return { field: 'line', system, value, ...score(triple) };
    }),
  } as unknown as SystemScores);
  return `${headline} ${detail}`;
}

const two = { a: [0.7, 0.6, 0.8], b: [0.5, 0.4, 0.6] } as const;
const clear = { 'b-a': [-0.2, -0.34, -0.06] } as const;

it('calls a system better only when the interval of its lead excludes zero', () => {
  expect(conclude(two, clear)).toBe(
    'a is better than b. For a, about 70% of dialogs are good, against 50% for b. With 95% confidence, the lead is between 6 and 34 percentage points.',
  );
  expect(conclude(two, { 'b-a': [-0.2, -0.41, 0.01] })).toMatch(
    /^These ratings cannot tell a and b apart.*41 percentage points in favour of a to 1 in favour of b/,
  );
});

it('never rounds a lead that is clear to zero', () => {
  expect(conclude(two, { 'a-b': [0.2, 0.003, 0.4] })).toContain('between 0.3 and 40');
});

it('calls a system the best only when it beats every other', () => {
  const three = { ...two, c: [0.68, 0.58, 0.78] } as const;
  expect(conclude(three, { ...clear, 'c-a': [-0.02, -0.2, 0.1] })).toMatch(
    /^a leads, but is clearly better than only 1 of 2/,
  );
  expect(conclude(three, { ...clear, 'c-a': [-0.02, -0.03, -0.01] })).toMatch(
    /^a is the best of 3/,
  );
});

it('names no winner from overlapping intervals where not every pair is compared', () => {
  expect(conclude({ ...two, c: [0.68, 0.58, 0.78] }, clear)).toMatch(
    /^These ratings do not show.*60% to 80% and 58% to 78%/,
  );
  expect(conclude({ ...two, c: [0.4, 0.3, 0.5] }, clear)).toMatch(
    /^a has the highest estimate of 3/,
  );
});

it('heads with the interval where it is too wide for one figure', () => {
  expect(conclude({ a: [0.7, 0.6, 0.8] })).toMatch(/^About 70% of the dialogs are good/);
  expect(conclude({ a: [1, 0.21, 1] })).toMatch(/^Between 21% and 100% of the dialogs are good/);
});

it("does not let a model's guess win", () => {
  expect(conclude({ ...two, c: [0.99] }, clear)).toMatch(
    /^a is better than b.*1 other system cannot be compared/,
  );
  expect(conclude({ a: [0.9], b: [0.1] })).toMatch(/^So far there is only a guess/);
});

it('names no winner where raters and systems cannot be told apart', () => {
  expect(conclude({ a: [0.9, 0.8, 0.95], b: [0.2, 0.1, 0.3] }, { 'b-a': [null] })).toMatch(
    /^These ratings cannot tell the systems from their raters/,
  );
});

it('names a slice only when the intervals do not overlap', () => {
  const north = { 'a@north': [0.9, 0.8, 0.95] } as const;
  expect(conclude(two, clear, { ...north, 'a@south': [0.6, 0.4, 0.85] })).not.toContain('south');
  const weak = { ...north, 'a@south': [0.3, 0.2, 0.4] } as const;
  expect(conclude(two, clear, weak)).toContain('a does worst where line is “south” (30%).');
  expect(conclude(two, clear, { ...weak, 'b@south': [0.6, 0.5, 0.7] })).toContain(
    'But b is ahead where line is “south”.',
  );
});
