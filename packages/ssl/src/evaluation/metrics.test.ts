import { valueOrNull } from '@dialometer/core/statistic';
import { expect, it } from 'vitest';
import { METRIC_NAMES, metricsOf } from './metrics.ts';

function figures(pGood: number[], good: number[]) {
  const metrics = metricsOf(pGood, good.map(Boolean));
  return Object.fromEntries(METRIC_NAMES.map((name) => [name, valueOrNull(metrics[name])]));
}

it("follows Li's equations 4 to 7, and counts a tie as half in the AUC", () => {
  expect(figures([0.9, 0.5, 0.4, 0.2, 0.5, 0.1], [1, 1, 1, 1, 0, 0])).toEqual({
    precision: 2 / 3,
    recall: 2 / 4,
    accuracy: 3 / 6,
    f1: 4 / 7,
    auc: 5.5 / 8,
    balancedAccuracy: 0.5,
  });
});

it('leaves undefined what the labels do not define', () => {
  expect(figures([0.1, 0.2], [0, 0])).toEqual({
    precision: null,
    recall: null,
    accuracy: 1,
    f1: null,
    auc: null,
    balancedAccuracy: null,
  });
});
