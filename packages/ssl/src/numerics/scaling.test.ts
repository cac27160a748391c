import { expect, it } from 'vitest';
import { applyScaling, fitScaling } from './scaling.ts';

const rowsOf = (...rows: number[][]) => rows.map((row) => ({ values: Float32Array.from(row) }));

it('scales to [0, 1], fills gaps with the mean, and drops constant and absent features', () => {
  const scaling = fitScaling(rowsOf([2, 7, NaN], [2, 7, NaN], [8, 7, NaN], [NaN, 7, NaN]));
  const scaled = applyScaling(scaling, rowsOf([5, 0, 1], [NaN, 0, 1], [-9, 0, 1], [99, 0, 1]));
  expect([...scaled.data]).toEqual([0.5, 1 / 3, 0, 1]);
});
