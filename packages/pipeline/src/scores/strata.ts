import type { RandomDrawSummary } from '@dialometer/store/draws/reach';
import type { DialogGroup } from '@dialometer/store/scores/dialog-groups';

export interface StratifiedGroup extends DialogGroup {
  /** Undefined where no random draw could have taken these dialogs. */
  readonly stratum: string | undefined;
}

/**
 * Dialogs of one system that the same draws could reach had the same chance to be drawn. A later
 * frame holds every earlier one, so the first draw that reached them names all of those draws.
 */
export function stratified(
  groups: readonly DialogGroup[],
  draws: readonly RandomDrawSummary[],
): StratifiedGroup[] {
  const reaches = draws.map(({ id, systems }) => ({ id, systems: new Set(systems) }));
  return groups.map((group) => {
    const { cohort, system } = group;
    const first = reaches.find(
      ({ id, systems }) => id >= (cohort ?? Infinity) && systems.has(system),
    );
    return { ...group, stratum: first && `${first.id} ${system}` };
  });
}
