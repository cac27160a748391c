import type { FeatureRow } from '../learner.ts';
import { type Matrix, zeroMatrix } from './linear-algebra.ts';

interface ScaledColumn {
  /** Its position in a feature row. */
  readonly source: number;
  readonly min: number;
  readonly max: number;
  /** Stands in for a missing value, which then pulls a prediction neither way. */
  readonly mean: number;
}

/** Maps features to [0, 1]. It leaves out those that never vary or that no dialog has. */
export type Scaling = readonly ScaledColumn[];

export function fitScaling(rows: readonly FeatureRow[]): Scaling {
  const columns = Array.from(rows[0]?.values ?? [], (_, source) => {
    let [min, max, sum, count] = [Infinity, -Infinity, 0, 0];
    for (const { values } of rows) {
      const value = values[source]!;
      if (!Number.isFinite(value)) continue;
      if (value < min) min = value;
      if (value > max) max = value;
      sum += value;
      count++;
    }
    return { source, min, max, mean: sum / count };
  });
  return columns.filter(({ min, max }) => max > min);
}

export function applyScaling(scaling: Scaling, rows: readonly FeatureRow[]): Matrix {
  const scaled = zeroMatrix(rows.length, scaling.length);
  let next = 0;
  for (const { values } of rows) {
    for (const { source, min, max, mean } of scaling) {
      const value = Number.isFinite(values[source]) ? values[source]! : mean;
      scaled.data[next++] = value <= min ? 0 : value >= max ? 1 : (value - min) / (max - min);
    }
  }
  return scaled;
}
