import type { Questionnaire } from '@dialometer/core/questionnaire';
import { fieldsOf, type Item } from '@dialometer/crowd/form/fields';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { createMasker, type Masker } from '@dialometer/crowd/masking/masker';
import { shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { dialogsByRowId, systemNames } from '@dialometer/store/dialogs';
import type { Workspace } from '../workspace/workspace.ts';

/** Every system's name is hidden in every dialog, so that the masking itself tells nothing. */
export async function raterMasker({ db, settings }: Workspace, corpusId: number): Promise<Masker> {
  return createMasker(settings.masking, await systemNames(db, corpusId));
}

/** A HIT's dialogs in their order, whether or not the HIT has been stored. */
type HitDialogs = readonly (Omit<Item, 'position'> & Partial<Item>)[];

/** Returns a function that gives a HIT as raters may see it. */
export async function hitForms(
  workspace: Workspace,
  corpusId: number,
  questionnaire: Questionnaire,
): Promise<(dialogs: HitDialogs) => Promise<HitForm>> {
  const mask = await raterMasker(workspace, corpusId);
  return async (items) => {
    const rowIds = items.map(({ dialogId }) => dialogId);
    const dialogs = await dialogsByRowId(workspace.db, rowIds);
    const sheets = items.map((item, position) => {
      const dialog = dialogs.find(({ rowId }) => rowId === item.dialogId) ?? { turns: [] };
      return {
        turns: shownDialog(dialog, mask, { instructions: questionnaire.showInstructionTurns })
          .turns,
        fields: fieldsOf(questionnaire.questions, { position, ...item }, questionnaire),
      };
    });
    return { questionnaire, sheets };
  };
}
