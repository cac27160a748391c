import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { Reason } from '@dialometer/ssl/learner';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { predictionsByExternalId } from '@dialometer/store/labelling/models';
import { resolveScope, type Scope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findModel, requireModel } from './current-model.ts';
import { featureKey, loadExamples } from './examples.ts';
import { isKnownMethod, learnerOf, recipeOf } from './labeller.ts';

/** The features that drove the current model, by dialog. Empty where its method cannot say. */
export async function reasonsFor(
  workspace: Workspace,
  scope: Scope,
  dialogIds: readonly number[],
): Promise<Map<number, Reason[]>> {
  const labeller = (await findModel(workspace, scope))?.labeller;
  if (!labeller || !isKnownMethod(labeller.method, workspace.extensions)) return new Map();
  const learner = learnerOf(labeller, workspace.extensions);
  if (!learner.explain || featureKey(learner.features) !== labeller.featureSet) return new Map();
  const examples = await loadExamples(workspace.db, recipeOf(learner, labeller), dialogIds);
  const stored = await dialogsByRowId(workspace.db, dialogIds);
  const dialogOf = new Map(stored.map((dialog) => [dialog.rowId, dialog]));
  const dialogs = examples.map(({ dialogId }) => dialogOf.get(dialogId));
  const reasons = learner.explain(labeller.model, examples, dialogs);
  return new Map(examples.map(({ dialogId }, index) => [dialogId, reasons[index] ?? []]));
}

export interface Explanation {
  readonly dialog: string;
  readonly pGood: number;
  readonly value: number;
  readonly reasons: readonly Reason[];
}

export async function explainDialogs(
  workspace: Workspace,
  options: ScopeOptions & { readonly dialogs: readonly string[] },
): Promise<Explanation[]> {
  const scope = await resolveScope(workspace, options);
  const { runId } = await requireModel(workspace, scope);
  const rows = await predictionsByExternalId(workspace.db, scope.corpus.id, runId, options.dialogs);
  const reasons = await reasonsFor(
    workspace,
    scope,
    rows.map(({ id }) => id),
  );
  return options.dialogs.map((dialog) => {
    const row = rows.find(({ externalId }) => externalId === dialog);
    if (!row || row.pGood === null || row.value === null) {
      throw new DialometerError('not-found', `There is no prediction for dialog "${dialog}"`, {
        remedy: row
          ? advice`It is newer than the model. Run ${step('labelNewDialogs')}.`
          : 'Check the id and the corpus.',
      });
    }
    return { dialog, pGood: row.pGood, value: row.value, reasons: reasons.get(row.id) ?? [] };
  });
}
