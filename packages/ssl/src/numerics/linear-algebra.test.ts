import { expect, it } from 'vitest';
import { cholesky, solveCholesky } from './linear-algebra.ts';

const square = (...data: number[]) => ({ rows: 3, columns: 3, data: new Float64Array(data) });

it('factors and solves a positive definite system', () => {
  const factor = cholesky(square(4, 12, -16, 12, 37, -43, -16, -43, 98));
  expect(factor).toEqual(square(2, 0, 0, 6, 1, 0, -8, 5, 3));
  expect([...solveCholesky(factor, [-20, -43, 192])]).toEqual([1, 2, 3]);
});

it('refuses a singular matrix', () => {
  expect(() => cholesky(square(1, 1, 0, 1, 1, 0, 0, 0, 1))).toThrow('not positive definite');
});
