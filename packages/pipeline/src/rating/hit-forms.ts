import type { Questionnaire } from '@dialometer/core/questionnaire';
import type { Item } from '@dialometer/crowd/form/fields';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { createMasker, type Masker } from '@dialometer/crowd/masking/masker';
import { systemNames } from '@dialometer/store/dialogs';
import type { Workspace } from '../workspace/workspace.ts';
import { dialogsOfItems, sheetOf, withReplies } from './items.ts';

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
  return async (hit) => {
    const placed = hit.map((item, position) => ({ position, ...item }));
    const items = await withReplies(workspace.db, questionnaire, placed);
    const dialogs = await dialogsOfItems(workspace.db, items);
    const sheets = items.map((item) => sheetOf(item, dialogs, questionnaire, mask));
    return { questionnaire, sheets };
  };
}
