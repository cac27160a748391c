import { sumOf } from '@dialometer/core/collections';

export interface CalibrationBin {
  readonly dialogs: number;
  /** The mean predicted probability of good. */
  readonly predicted: number;
  /** The share that people rated good. */
  readonly observed: number;
}

/** Bins of equal count, by rising probability. */
export function calibrationBins(
  pGood: ArrayLike<number>,
  good: readonly boolean[],
  bins: number,
): CalibrationBin[] {
  const order = [...good.keys()].sort((a, b) => pGood[a]! - pGood[b]!);
  const count = Math.min(bins, order.length);
  const edge = (bin: number) => Math.round((bin * order.length) / count);
  return Array.from({ length: count }, (_, bin) => {
    const members = order.slice(edge(bin), edge(bin + 1));
    return {
      dialogs: members.length,
      predicted: sumOf(members, (member) => pGood[member]!) / members.length,
      observed: members.filter((member) => good[member]).length / members.length,
    };
  });
}

/** The mean distance between predicted and observed shares. */
export function calibrationError(bins: readonly CalibrationBin[]): number {
  const distance = sumOf(bins, (bin) => bin.dialogs * Math.abs(bin.predicted - bin.observed));
  return distance / sumOf(bins, ({ dialogs }) => dialogs);
}
