import { invalid } from '@dialometer/core/error';
import { plainName } from './fields.ts';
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

const PLAIN_ID_FIELDS = new Set(['dialog_id', ...DIALOG_ID_FIELDS].map(plainName));

export function isDialogIdField(name: string): boolean {
  return PLAIN_ID_FIELDS.has(plainName(name));
}

const ID_LIKE =
  /id$|(^|[._ ])(ref|key|no|number)$|conv|dialog|session|call|chat|ticket|thread|case/i;

/** Only for suggesting a mapping, where no usual name is found. */
export function mayHoldId(name: string): boolean {
  return ID_LIKE.test(name);
}
