import { groupBy } from '@dialometer/core/collections';
import type { Reason } from '@dialometer/ssl/learner';
import { WORDING } from '@dialometer/ssl/prior-informed/reasons';
import { worstLabelled } from '@dialometer/store/report/labelled-dialogs';
import { labelledSample } from '@dialometer/store/report/samples';
import { reasonsFor } from '../labelling/explain.ts';
import type { Scope } from '../scope/scope.ts';

import { targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ShownDialog } from './shown-dialogs.ts';
import { shownDialogs } from './shown-dialogs.ts';

/** The shares of bad and of good dialogs in which a feature is among the model's main complaints. */
export interface Driver {
  readonly feature: string;
  readonly inBad: number;
  readonly inGood: number;
}

const WORST = 10;
const SAMPLE = 3000;
const OF_EACH_KIND = 200;
const DRIVERS = 6;

/** Half by people's ratings and half by the model's, as far as each has enough. */
export async function worstDialogs(workspace: Workspace, scope: Scope): Promise<ShownDialog[]> {
  const target = targetKeyOf(scope);
  const human = await worstLabelled(workspace.db, target, 'human', WORST);
  const model = await worstLabelled(workspace.db, target, 'model', WORST);
  const fromPeople = human.slice(0, Math.max(WORST / 2, WORST - model.length));
  return shownDialogs(workspace, scope, [...fromPeople, ...model].slice(0, WORST));
}

/** What sets bad dialogs apart most, in a sample of each kind. Empty unless the model explains. */
export async function driversOf(workspace: Workspace, scope: Scope): Promise<Driver[]> {
  const sample = await labelledSample(workspace.db, targetKeyOf(scope), SAMPLE);
  const ofKind = (kind: boolean) =>
    sample
      .filter(({ good }) => good === kind)
      .slice(0, OF_EACH_KIND)
      .map(({ rowId }) => rowId);
  const [bad, good] = [ofKind(false), ofKind(true)];
  const reasons = await reasonsFor(workspace, scope, [...bad, ...good]);
  const complaintsIn = (rowIds: number[]) =>
    groupBy(
      rowIds.flatMap((id) => reasons.get(id) ?? []).filter(isComplaint),
      ({ feature }) => feature,
    );
  const amongGood = complaintsIn(good);
  return Array.from(complaintsIn(bad), ([feature, { length }]) => ({
    feature,
    inBad: length / bad.length,
    inGood: (amongGood.get(feature)?.length ?? 0) / Math.max(1, good.length),
  }))
    .filter(({ inBad, inGood }) => inBad > inGood)
    .sort((a, b) => b.inBad - b.inGood - (a.inBad - a.inGood))
    .slice(0, DRIVERS)
    .sort((a, b) => b.inBad - a.inBad);
}

/** Something that a team could mend. The wording as a whole tops every list, and names nothing. */
function isComplaint({ feature, effect, context }: Reason): boolean {
  return effect < 0 && !context && feature !== WORDING;
}
