import type { DialogReader, Draft } from './piece.ts';

/** Our own format. Every dialog is checked against its schema later, so there is nothing to do. */
export const dialometerReader: DialogReader = {
  name: 'dialometer',
  recognises: (record) => Array.isArray(record.turns),
  read: (record) => [{ kind: 'dialog', draft: record as Draft }],
};
