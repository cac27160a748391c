import type { ReleaseOptions } from './release-check.ts';
import { differenceBetween, type Scored } from './scorer.ts';
import type { Difference } from './system-scores.ts';

/** Beyond this there are more pairs than anyone reads, and the largest system is the baseline. */
const MOST_SYSTEMS_IN_PAIRS = 30;

type Named = Scored & { readonly name: string };

/** Among the systems that have an interval. The fewer the comparisons, the narrower each is. */
export function differencesOf(
  systems: ReadonlyMap<string, Scored>,
  options: ReleaseOptions = {},
): Difference[] {
  const measured = Array.from(systems, ([name, scored]) => ({ name, ...scored })).filter(
    ({ score }) => score.meanRating.low !== null,
  );
  const pairs = pairsOf(measured, options);
  return pairs.map(([system, baseline]) => ({
    system: system.name,
    baseline: baseline.name,
    ...differenceBetween(system, baseline, pairs.length),
  }));
}

function pairsOf(systems: readonly Named[], { baseline, candidate }: ReleaseOptions) {
  const against = (base: Named, others: readonly Named[]) =>
    others.filter((other) => other !== base).map((other) => [other, base] as const);
  if (baseline !== undefined) {
    const base = systems.find(({ name }) => name === baseline);
    const others = systems.filter(({ name }) => name === (candidate ?? name));
    return base ? against(base, others) : [];
  }
  if (systems.length > MOST_SYSTEMS_IN_PAIRS) {
    const largest = systems.reduce((a, b) => (b.score.dialogs > a.score.dialogs ? b : a));
    return against(largest, systems);
  }
  return systems.flatMap((base, index) => against(base, systems.slice(index)));
}
