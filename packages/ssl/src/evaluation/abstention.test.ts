import { seededRandom } from '@dialometer/core/random';
import { mean } from '@dialometer/stats/mean';
import { describe, expect, it } from 'vitest';
import { abstentionRule, keeps } from './abstention.ts';

describe('abstentionRule', () => {
  it.each([
    ['calibrated', 1, 0.4],
    ['overconfident', 0.5, 0.02],
  ])('keeps its promise for a %s model', (_, sharpness, leastShare) => {
    const random = seededRandom(1);
    const draw = (length: number) => {
      const logOdds = Float64Array.from({ length }, () => 2.2 * random.normal());
      const pGood = logOdds.map((value) => 1 / (1 + Math.exp(-value)));
      const good = [...logOdds].map(
        (value) => random.uniform() * (1 + Math.exp(-sharpness * value)) < 1,
      );
      return { pGood, good };
    };
    const { pGood, good } = draw(5000);
    const trials = Array.from({ length: 200 }, () => {
      const labels = draw(150);
      const rule = abstentionRule(0.85, labels.pGood, labels.good);
      const kept = [...good.keys()].filter((row) => keeps(rule, pGood[row]!));
      const right = kept.filter((row) => pGood[row]! >= 0.5 === good[row]);
      return { held: Number(right.length >= 0.85 * kept.length), share: kept.length / good.length };
    });
    expect(mean(trials.map(({ held }) => held))).toBeGreaterThanOrEqual(0.9);
    expect(mean(trials.map(({ share }) => share))).toBeGreaterThan(leastShare);
  });

  it('keeps nothing where a few labels are all the evidence', () => {
    const rule = abstentionRule(0.9, new Float64Array(10).fill(0.99), new Array(10).fill(true));
    expect(keeps(rule, 1)).toBe(false);
  });

  it('judges equal predictions together', () => {
    const good = Array.from({ length: 100 }, (_, row) => row < 60);
    expect(abstentionRule(0.8, new Float64Array(100).fill(1), good).minConfidence).toBeNull();
  });
});
