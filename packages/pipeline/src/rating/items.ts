// The steps of a HIT, with what their dialogs add to them.

import { type Questionnaire, subjectOf } from '@dialometer/core/questionnaire';
import { fieldsOf, type Item } from '@dialometer/crowd/form/fields';
import type { Sheet } from '@dialometer/crowd/form/hit-form';
import type { Masker } from '@dialometer/crowd/masking/masker';
import { repliesOf, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId, type StoredDialog } from '@dialometer/store/dialogs';

type Step = Pick<Item, 'dialogId' | 'otherDialogId'>;
export type Dialogs = ReadonlyMap<number | null | undefined, StoredDialog>;

/** Side A, and side B if there is one. */
export function dialogIdsOf({ dialogId, otherDialogId }: Step): number[] {
  return otherDialogId == null ? [dialogId] : [dialogId, otherDialogId];
}

/** Without those that the user has deleted. */
export async function dialogsOfItems(db: Database, items: readonly Step[]): Promise<Dialogs> {
  const dialogs = await dialogsByRowId(db, [...new Set(items.flatMap(dialogIdsOf))]);
  return new Map(dialogs.map((dialog) => [dialog.rowId, dialog]));
}

/** Questions about turns have fields for each reply. No transcript is read for the others. */
export async function withReplies(
  db: Database,
  { questions }: Questionnaire,
  items: readonly Item[],
): Promise<readonly Item[]> {
  if (!questions.some((one) => one.type === 'pointer' || subjectOf(one) === 'turn')) return items;
  const dialogs = await dialogsOfItems(db, items);
  const repliesIn = (id: Item['otherDialogId']) => repliesOf(dialogs.get(id)?.turns ?? []);
  return items.map((item) => ({
    ...item,
    replies: repliesIn(item.dialogId),
    otherReplies: repliesIn(item.otherDialogId),
  }));
}

/** `relay` gets the number of a recording: the index of its turn, with side B's after side A's. */
export function sheetOf(
  item: Item,
  dialogs: Dialogs,
  questionnaire: Questionnaire,
  masker: Masker,
  relay?: (recording: number) => string,
): Sheet {
  const offset = dialogs.get(item.dialogId)?.turns.length ?? 0;
  const [first = { turns: [] }, other] = dialogIdsOf(item).map((id, side) => {
    const { turns, indexes } = shownDialog(dialogs.get(id) ?? { turns: [] }, masker, {
      instructions: questionnaire.showInstructionTurns,
      relay: relay && ((index) => relay(side * offset + index)),
    });
    return { turns, indexes };
  });
  return { ...first, other, fields: fieldsOf(questionnaire.questions, item, questionnaire) };
}
