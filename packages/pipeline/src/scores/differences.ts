import { differenceBetween, type Scored } from './scorer.ts';
import type { Difference } from './system-scores.ts';

/** Beyond this, there are more pairs than anyone reads. */
const MOST_SYSTEMS_IN_PAIRS = 30;

/** Every pair of systems with an interval, or each of them against one baseline. */
export function differencesOf(
  systems: ReadonlyMap<string, Scored>,
  baseline?: string,
): Difference[] {
  const measured = [...systems].filter(([, { score }]) => score.meanRating.low !== null);
  const against =
    baseline ?? (measured.length > MOST_SYSTEMS_IN_PAIRS ? largest(measured) : undefined);
  const pairs = measured.flatMap((base, index) => {
    if (against !== undefined && base[0] !== against) return [];
    const others = against === undefined ? measured.slice(index + 1) : measured.toSpliced(index, 1);
    return others.map((other) => [other, base] as const);
  });
  return pairs.map(([[system, first], [baseline, second]]) => ({
    system,
    baseline,
    ...differenceBetween(first, second, pairs.length),
  }));
}

function largest(systems: readonly [string, Scored][]): string {
  const [name] = systems.reduce((a, b) => (b[1].score.dialogs > a[1].score.dialogs ? b : a));
  return name;
}
