import type { Columns } from '../input/columns.ts';
import { type Fields, objectsAt } from '../input/fields.ts';
import { DIALOG_ID_FIELDS } from '../input/id-columns.ts';
import { numberOf } from '../input/values.ts';
import type { DialogReader, Draft, ReaderSettings } from './piece.ts';

const ID = { dialog_id: DIALOG_ID_FIELDS };
const NUMBERS = ['start', 'end', 'confidence'];

/** Our own format. Dialogs from every source are checked later, so this only mends spelling. */
export function dialometerReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'dialometer',
    recognises: (record) =>
      typeof record.turns === 'object' &&
      !objectsAt(record, 'turns').some((turn) => 'role' in turn && !('speaker' in turn)),
    read(record, { columns }) {
      for (const turn of objectsAt(record, 'turns') as Record<string, unknown>[]) {
        if (typeof turn.speaker === 'string') turn.speaker = speakers.strictly(turn.speaker);
        for (const field of NUMBERS) {
          if (typeof turn[field] === 'string') turn[field] = numberOf(turn[field], field);
        }
      }
      return [{ kind: 'dialog', draft: withId(record, columns) as unknown as Draft }];
    },
  };
}

/** An id under another name must not give way to one from the content, which no rating names. */
function withId(record: Fields, columns: Columns): Fields {
  const name = 'id' in record ? undefined : columns.match(record, ID).names.dialog_id;
  if (name === undefined) return record;
  const { [name]: id, ...rest } = record;
  return { id, ...rest };
}
