import type { Scale } from '@dialometer/core/scale';
import { criticalValue, differenceOf } from '@dialometer/stats/estimates/intervals';
import { measureOf } from './measure.ts';
import type { ReleaseOptions } from './release-check.ts';
import { type Scored, stretched } from './scorer.ts';
import {
  type Difference,
  type Figure,
  type Figures,
  NO_FIGURE,
  type Ranked,
} from './system-scores.ts';

/** Beyond this there are more pairs than anyone reads, and the largest system is the baseline. */
const MOST_SYSTEMS_IN_PAIRS = 30;

export type ScoredSystem = Scored & { readonly system: string };
type Standing = Pick<ScoredSystem, 'system' | 'score'>;

/** Among the systems that have an interval. The fewer the comparisons, the narrower each is. */
export function differencesOf(
  systems: readonly ScoredSystem[],
  scale: Scale | null,
  options: ReleaseOptions = {},
): Difference[] {
  const pairs = pairsOf(
    systems.filter(({ score }) => score.basis === 'sample'),
    options,
  );
  return pairs.map(([first, second]) => {
    const z = criticalValue(pairs.length, Math.max(first.criticalValue, second.criticalValue));
    const differenceIn = (name: keyof Figures, width: number): Figure => {
      const [a, b] = [first.means[name], second.means[name]];
      if (!a || !b) return NO_FIGURE;
      const difference = differenceOf(a, b, z);
      return difference.defined ? stretched(difference.value, { min: 0, max: width }) : NO_FIGURE;
    };
    return {
      system: first.system,
      baseline: second.system,
      goodShare: differenceIn('goodShare', 1),
      meanRating: differenceIn('meanRating', scale ? scale.max - scale.min : 1),
    };
  });
}

export function pairsOf<System extends Standing>(
  systems: readonly System[],
  { baseline, candidate }: ReleaseOptions,
) {
  const against = (base: System, others: readonly System[]) =>
    others.filter((other) => other !== base).map((other) => [other, base] as const);
  if (baseline !== undefined) {
    const base = systems.find(({ system }) => system === baseline);
    const others = systems.filter(({ system }) => system === (candidate ?? system));
    return base ? against(base, others) : [];
  }
  if (systems.length > MOST_SYSTEMS_IN_PAIRS) {
    const largest = systems.reduce((a, b) => (b.score.dialogs > a.score.dialogs ? b : a));
    return against(largest, systems);
  }
  return systems.flatMap((base, index) => against(base, systems.slice(index)));
}

/**
 * Best first, and systems without an interval last. A system ranks below each one that clearly beats
 * it, so the ranges hold together as the differences do (Mogstad et al. 2024).
 */
export function rankingOf(
  systems: readonly Standing[],
  scale: Scale | null,
  differences: readonly Difference[],
): Ranked[] {
  const { of, min } = measureOf({ scale });
  const ranks = new Map(systems.map(({ system }) => [system, { low: 1, high: systems.length }]));
  const rankOf = (system: string) => ranks.get(system) as { low: number; high: number };
  for (const difference of differences) {
    const { system, baseline } = difference;
    const verdict = verdictOn(of(difference));
    if (verdict !== 'better' && verdict !== 'worse') continue;
    rankOf(verdict === 'better' ? system : baseline).high--;
    rankOf(verdict === 'better' ? baseline : system).low++;
  }
  const measured = ({ score }: Standing) => Number(score.basis === 'sample');
  const estimate = ({ score }: Standing) => of(score).estimate ?? min - 1;
  return systems
    .toSorted((a, b) => measured(b) - measured(a) || estimate(b) - estimate(a))
    .map(({ system }) => ({ system, rank: rankOf(system) }));
}

export function verdictOn({ low, high }: Figure) {
  if (low === null || high === null) return 'other raters';
  if (low > 0) return 'better';
  return high < 0 ? 'worse' : 'not clear';
}
