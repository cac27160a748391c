import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nearestOthers } from './nearest-neighbours.ts';

it('finds the same distances as a full search, also among many identical points', () => {
  const coordinate = fc.integer({ min: 0, max: 5 });
  const cloud = fc.array(fc.tuple(coordinate, coordinate, coordinate), {
    minLength: 6,
    maxLength: 120,
    size: 'max',
  });
  fc.assert(
    fc.property(cloud, fc.integer({ min: 1, max: 5 }), (points, k) => {
      const matrix = { rows: points.length, columns: 3, data: new Float64Array(points.flat()) };
      const found = nearestOthers(matrix, k);
      const distancesFrom = (row: number, others: number[]) =>
        others.map((other) =>
          points[row]!.reduce((sum, x, j) => sum + (x - points[other]![j]!) ** 2, 0),
        );
      const rows = [...points.keys()];
      const byTree = rows.map((row) =>
        distancesFrom(row, [...found.subarray(row * k, (row + 1) * k)]),
      );
      const byFullSearch = rows.map((row) =>
        distancesFrom(row, rows.toSpliced(row, 1))
          .sort((a, b) => a - b)
          .slice(0, k),
      );
      expect(byTree).toEqual(byFullSearch);
    }),
    { seed: 1, numRuns: 30 },
  );
});
