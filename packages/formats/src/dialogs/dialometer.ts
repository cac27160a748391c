import { objectsAt } from '../input/fields.ts';
import type { DialogReader, Draft } from './piece.ts';

/** Our own format. Dialogs from every source are checked later, so there is nothing to do here. */
export const dialometerReader: DialogReader = {
  name: 'dialometer',
  recognises: (record) =>
    'turns' in record &&
    typeof record.turns === 'object' &&
    !objectsAt(record, 'turns').some((turn) => 'role' in turn && !('speaker' in turn)),
  read: (record) => [{ kind: 'dialog', draft: record as Draft }],
};
