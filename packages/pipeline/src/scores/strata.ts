import { groupBy } from '@dialometer/core/collections';
import { commonRateOf } from '@dialometer/stats/estimates/common-rate';
import type { RandomDrawSummary } from '@dialometer/store/draws/reach';
import type { DialogGroup } from '@dialometer/store/scores/dialog-groups';
import { countsOf } from './counts.ts';

export interface StratifiedGroup extends DialogGroup {
  /** Undefined where no random draw could have taken these dialogs. */
  readonly stratum: string | undefined;
  /** Present where the sample is taken to be one simple random sample of all systems. */
  readonly commonRate?: number;
}

/**
 * Dialogs of one system that the same draws could reach had the same chance to be drawn. A later
 * frame holds every earlier one, so the first draw that reached them names all of those draws.
 */
export function stratified(
  groups: readonly DialogGroup[],
  draws: readonly RandomDrawSummary[],
): StratifiedGroup[] {
  const commonRate = importedRate(groups, draws);
  const reaches = draws.map(({ id, systems }) => ({ id, systems: new Set(systems) }));
  return groups.map((group) => {
    const { cohort, system } = group;
    if (cohort === null) return { ...group, stratum: undefined };
    if (commonRate !== undefined) return { ...group, stratum: `${cohort} ${system}`, commonRate };
    const first = reaches.find(({ id, systems }) => id >= cohort && systems.has(system));
    return { ...group, stratum: first && `${first.id} ${system}` };
  });
}

/**
 * Only our own draws have known rates. Imported ratings may well come from one draw over all
 * systems, in which a system has few labels, or none, by chance alone.
 */
function importedRate(groups: readonly DialogGroup[], draws: readonly RandomDrawSummary[]) {
  const framed = groups.filter(({ cohort }) => cohort !== null);
  const hasOneFrame = framed.every(({ cohort }) => cohort === framed[0]?.cohort);
  if (!hasOneFrame || !draws.every(({ assumed }) => assumed)) return undefined;
  return commonRateOf([...groupBy(framed, ({ system }) => system).values()].map(countsOf));
}
