import { scaleOf } from '@dialometer/core/scale';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { metaPlaceholders } from '@dialometer/crowd/masking/meta-values';
import { type ShownTurn, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import type { Reason } from '@dialometer/ssl/learner';
import { WORDING } from '@dialometer/ssl/prior-informed/reasons';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import type { Period } from '@dialometer/store/period';
import {
  type LabelledDialog,
  labelledDialogs,
  worstLabelled,
} from '@dialometer/store/report/labelled-dialogs';
import { reasonsFor } from '../labelling/explain.ts';
import { type Scope, targetKeyOf, targetOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface ShownDialog extends LabelledDialog {
  /** Masked, and without recordings. */
  readonly turns: readonly ShownTurn[];
  /** What moved the model most, strongest first. */
  readonly reasons: readonly Reason[];
}

export async function shownDialogs(
  workspace: Workspace,
  scope: Scope,
  rowIds: readonly number[],
): Promise<ShownDialog[]> {
  const reasons = await reasonsFor(workspace, scope, rowIds);
  const turns = await maskedTurns(workspace, rowIds);
  return (await labelledDialogs(workspace.db, targetKeyOf(scope).questionId, rowIds)).map(
    (dialog) => ({
      ...dialog,
      turns: (turns.get(dialog.rowId) ?? []).map(({ audio: _, ...turn }) => turn),
      // The feature for all the words together is nearly always the strongest, and explains nothing.
      reasons: (reasons.get(dialog.rowId) ?? []).filter(({ feature }) => feature !== WORDING),
    }),
  );
}

/** By row id. */
export async function maskedTurns({ db, settings }: Workspace, rowIds: readonly number[]) {
  const masker = createMasker(settings.masking);
  const dialogs = await dialogsByRowId(db, rowIds);
  return new Map(dialogs.map((dialog) => [dialog.rowId, shownDialog(dialog, masker).turns]));
}

const WORST = 10;

/** Half by people's ratings and half by the model's, as far as each has enough. */
export async function worstDialogs(
  workspace: Workspace,
  scope: Scope,
  period: Period,
): Promise<ShownDialog[]> {
  const { lowerIsBetter } = scaleOf(targetOf(scope.questionnaire)) ?? {};
  const worstBy = (source: 'human' | 'model') =>
    worstLabelled(workspace.db, targetKeyOf(scope), {
      source,
      period,
      count: WORST,
      lowerIsBetter,
    });
  const human = await worstBy('human');
  const model = await worstBy('model');
  const fromPeople = human.slice(0, Math.max(WORST / 2, WORST - model.length));
  return shownDialogs(workspace, scope, [...fromPeople, ...model].slice(0, WORST));
}

const MOST_FACTS = 40;

/** A dialog's time, task and `meta`, with placeholders for private values. */
export async function factsAbout({ db, settings }: Workspace, rowId: number) {
  const [dialog] = await dialogsByRowId(db, [rowId]);
  const { startedAt, task, meta } = dialog ?? {};
  const facts = Object.entries({ started: startedAt, task, ...meta });
  return facts.slice(0, MOST_FACTS).flatMap(([name, value]) => {
    if (value == null) return [];
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const placeholder =
      value !== startedAt && metaPlaceholders(name, [text], settings.masking).get(text);
    return [[name, placeholder || text] as const];
  });
}
