// Whether a sample could be a random one, going by something that is known of every dialog.

import { groupBy, sumOf } from '@dialometer/core/collections';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { clamp } from '../arithmetic.ts';
import type { Observation } from './observation.ts';

export interface ChiSquared {
  readonly statistic: number;
  readonly degreesOfFreedom: number;
}

type Member = Pick<Observation, 'user' | 'task'>;

const MOST_BINS = 10;
const FEWEST_EXPECTED = 3;
/** Even the smallest sample has two bins, since many such samples together can show much. */
const LARGEST_LEAST_BIN = 0.4;
/** So many dialogs show where the bins' edges lie. */
const EDGE_SAMPLE = 2000;

/** Cuts the dialogs by a value into bins of which the sample should have a fair number each. */
export function binnedBy<Dialog>(
  dialogs: readonly Dialog[],
  sampled: number,
  traitOf: (dialog: Dialog) => number,
): Dialog[][] {
  const step = Math.max(1, dialogs.length / EDGE_SAMPLE);
  const values = Float64Array.from({ length: Math.min(dialogs.length, EDGE_SAMPLE) }, (_, index) =>
    traitOf(dialogs[Math.floor(index * step)]!),
  ).sort();
  const least = values.length * clamp(FEWEST_EXPECTED / sampled, 1 / MOST_BINS, LARGEST_LEAST_BIN);
  const edges: number[] = [];
  for (let [start, at] = [0, 1]; at <= values.length - least; at++) {
    if (at - start < least || values[at] === values[at - 1]) continue;
    edges.push(values[at]!);
    start = at;
  }
  const bins: Dialog[][] = Array.from({ length: edges.length + 1 }, () => []);
  for (const dialog of dialogs) {
    const value = traitOf(dialog);
    let bin = 0;
    while (bin < edges.length && edges[bin]! <= value) bin++;
    bins[bin]!.push(dialog);
  }
  return bins.filter(({ length }) => length > 0);
}

/**
 * Pearson's test of how the sample falls into the bins. Whole users or tasks may have been drawn,
 * so it is divided by the design effect of that (Rao and Scott 1981).
 */
export function goodnessOfFit<Dialog extends Member>(
  bins: readonly (readonly Dialog[])[],
  isInSample: (dialog: Dialog) => boolean,
): ChiSquared {
  const samples = bins.map((bin) => bin.filter(isInSample));
  const size = sumOf(samples, ({ length }) => length);
  const rate = size / sumOf(bins, ({ length }) => length);
  if (rate === 0 || rate === 1) return { statistic: 0, degreesOfFreedom: 0 };
  const pearson = sumOf(
    bins.entries(),
    ([index, { length }]) => (samples[index]!.length - rate * length) ** 2 / (rate * length),
  );
  const designEffect = (way: keyof Member) => {
    const clustersIn = (sets: readonly (readonly Dialog[])[]) => {
      const clusters = new Set<number | undefined>();
      for (const set of sets) for (const dialog of set) clusters.add(dialog[way]);
      return clusters.size;
    };
    const pairs = sumOf(samples, (sample) =>
      sumOf(
        groupBy(sample, (dialog) => dialog[way]),
        ([cluster, { length }]) => (cluster === undefined ? 0 : length * (length - 1)),
      ),
    );
    return pairs && (pairs / size) * (1 - clustersIn(samples) / clustersIn(bins));
  };
  const variance = 1 - rate + Math.max(designEffect('user'), designEffect('task'));
  return { statistic: pearson / variance, degreesOfFreedom: bins.length - 1 };
}

/** Of independent tests taken together, by Wilson and Hilferty's cube root. */
export function pValueOf(...tests: readonly ChiSquared[]): number {
  const freedom = sumOf(tests, ({ degreesOfFreedom }) => degreesOfFreedom);
  if (freedom === 0) return 1;
  const variance = 2 / (9 * freedom);
  const root = Math.cbrt(sumOf(tests, ({ statistic }) => statistic) / freedom);
  return 1 - normalCdf(root, 1 - variance, Math.sqrt(variance));
}
