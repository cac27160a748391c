import { defined, type Statistic, undefinedBecause } from '@dialometer/core/statistic';

export const METRIC_NAMES = [
  'precision',
  'recall',
  'accuracy',
  'f1',
  'auc',
  'balancedAccuracy',
] as const;

export type MetricName = (typeof METRIC_NAMES)[number];
export type Metrics = Record<MetricName, Statistic>;

const ONE_CLASS = 'the dialogs are all good or all bad';

/** Good is the positive class, and a dialog is labelled good from a probability of 0.5 upward. */
export function metricsOf(pGood: ArrayLike<number>, good: readonly boolean[]): Metrics {
  let [goods, labelledGood, hits] = [0, 0, 0];
  for (let i = 0; i < good.length; i++) {
    if (good[i]) goods++;
    if (pGood[i]! >= 0.5) labelledGood++;
    if (good[i] && pGood[i]! >= 0.5) hits++;
  }
  const bads = good.length - goods;
  const rejections = bads - (labelledGood - hits);
  return {
    precision: ratio(hits, labelledGood, 'no dialog was labelled good'),
    recall: ratio(hits, goods, 'no dialog is good'),
    accuracy: ratio(hits + rejections, good.length, 'there are no dialogs'),
    f1: ratio(2 * hits, goods + labelledGood, 'no dialog is good or was labelled good'),
    auc: auc(pGood, good),
    balancedAccuracy: ratio(hits * bads + rejections * goods, 2 * goods * bads, ONE_CLASS),
  };
}

/** The chance that a good dialog scores above a bad one. A tie counts half. */
export function auc(scores: ArrayLike<number>, good: readonly boolean[]): Statistic {
  const all = Float64Array.from(scores);
  const goods = all.filter((_, i) => good[i]).sort();
  const bads = all.filter((_, i) => !good[i]).sort();
  let [wins, below, upTo] = [0, 0, 0];
  for (const score of goods) {
    while (below < bads.length && bads[below]! < score) below++;
    while (upTo < bads.length && bads[upTo]! <= score) upTo++;
    wins += (below + upTo) / 2;
  }
  return ratio(wins, goods.length * bads.length, ONE_CLASS);
}

function ratio(part: number, whole: number, reason: string): Statistic {
  return whole > 0 ? defined(part / whole) : undefinedBecause(reason);
}
