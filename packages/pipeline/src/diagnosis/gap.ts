// Where the difference between two systems comes from.

import { groupBy, sumOf } from '@dialometer/core/collections';
import { isRated, type ScoredDialog } from '../scores/population.ts';
import { scorerOf } from '../scores/scorer.ts';
import { type GoodScale, goodnessOf, type SearchedDialog, weightOf } from './searched-dialogs.ts';

/** How one system does in the dialogs of a weak spot. */
export interface Side {
  /** Of all its dialogs. */
  readonly share: number;
  readonly goodShare: number | null;
}

export interface GapPart {
  readonly name: string;
  readonly ahead: Side;
  readonly behind: Side;
  /** What it adds to the lead in the share of good dialogs. */
  readonly lead: number;
}

/**
 * A weak spot costs a system its share of the dialogs, times how much worse they are than those with
 * no weak spot. The lead is the difference in those costs, plus the lead in the remaining dialogs.
 * A dialog with several weak spots counts for the first.
 */
export function gapParts(
  pair: Record<'ahead' | 'behind', readonly SearchedDialog[]>,
  spots: readonly { name: string; dialogs: ReadonlySet<SearchedDialog> }[],
  scale: GoodScale,
): GapPart[] {
  function costsOf(dialogs: readonly SearchedDialog[]) {
    const parts = groupBy(dialogs, (dialog) => spots.findIndex((spot) => spot.dialogs.has(dialog)));
    const scorer = scorerOf([...parts.values()], scale, 'goodShare');
    const sideOf = (part: readonly SearchedDialog[] = []): Side => ({
      share: weightOf(part) / weightOf(dialogs),
      goodShare: scorer(part).score.goodShare.estimate,
    });
    const usual = sideOf(parts.get(-1)).goodShare;
    return (at: number) => {
      const side = sideOf(parts.get(at));
      const { share, goodShare } = side;
      return { side, cost: usual === null || goodShare === null ? 0 : share * (usual - goodShare) };
    };
  }
  const [ofAhead, ofBehind] = [costsOf(pair.ahead), costsOf(pair.behind)];
  return spots
    .map(({ name }, at) => {
      const [ahead, behind] = [ofAhead(at), ofBehind(at)];
      return { name, ahead: ahead.side, behind: behind.side, lead: behind.cost - ahead.cost };
    })
    .sort((a, b) => b.lead - a.lead);
}

export interface Trials {
  readonly trials: number;
  /** By people where they rated a trial, and otherwise by the model. */
  readonly good: number;
  readonly rated: number;
}

export interface TaskChange {
  readonly task: string;
  /** Of one of its dialogs. */
  readonly rowId: number;
  readonly ahead: Trials;
  readonly behind: Trials;
}

/** A smaller change in a task's share of good trials is mostly chance. */
const LEAST_CHANGE = 0.5;

/** Among the tasks that both systems tried: those that `behind` does worse, worst first. */
export function taskChanges(
  tasks: ReadonlyMap<string, readonly ScoredDialog[]>,
  pair: Record<'ahead' | 'behind', string>,
  scale: GoodScale,
): { shared: number; better: number; worse: TaskChange[] } {
  const changes = [...tasks].flatMap(([task, dialogs]) => {
    const trialsOf = (name: string): Trials => {
      const own = dialogs.filter(({ system }) => system === name);
      const known = own.flatMap((dialog) => goodnessOf(dialog, scale) ?? []);
      const good = sumOf(known, (goodness) => Number(goodness >= 0.5));
      return { trials: known.length, good, rated: own.filter(isRated).length };
    };
    const [ahead, behind] = [trialsOf(pair.ahead), trialsOf(pair.behind)];
    const rowId = (dialogs[0] as ScoredDialog).id;
    return ahead.trials > 0 && behind.trials > 0 ? { task, rowId, ahead, behind } : [];
  });
  const dropOf = ({ ahead, behind }: TaskChange) =>
    ahead.good / ahead.trials - behind.good / behind.trials;
  const ratedOf = ({ ahead, behind }: TaskChange) => ahead.rated + behind.rated;
  return {
    shared: changes.length,
    better: changes.filter((change) => dropOf(change) <= -LEAST_CHANGE).length,
    worse: changes
      .filter((change) => dropOf(change) >= LEAST_CHANGE)
      .sort((a, b) => dropOf(b) - dropOf(a) || ratedOf(b) - ratedOf(a)),
  };
}
