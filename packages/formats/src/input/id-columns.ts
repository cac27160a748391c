import { invalid } from '@dialometer/core/error';
import { idOf } from './values.ts';

/** What files of every kind call the id of a dialog, besides "dialog_id". */
export const DIALOG_ID_FIELDS = [
  'dialogue_id',
  'conversation_id',
  'conv_id',
  'call_id',
  'session_id',
  'chat_id',
  'thread_id',
];

/** With the names that, outside a plain table, more often hold the dialog itself. */
export const DIALOG_ID_NAMES = [
  ...DIALOG_ID_FIELDS,
  'dialog',
  'dialogue',
  'conversation',
  'call',
  'session',
];

export function dialogIdIn(cell: unknown): string {
  const dialogId = idOf(cell, 'dialog_id');
  if (dialogId === undefined) throw invalid('dialog_id is empty', 'Name the dialog in every row.');
  return dialogId;
}

export function mayHoldId(name: string): boolean {
  return /id$|(^|[._ ])(ref|key|no|number)$|conv|dialog|session|call|chat|ticket|thread|case/i.test(
    name,
  );
}
