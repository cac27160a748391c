import { objectsAt } from '../input/fields.ts';
import { numberOf } from '../input/values.ts';
import type { DialogReader, Draft, ReaderSettings } from './piece.ts';

const NUMBERS = ['start', 'end', 'confidence'];

/** Our own format. Dialogs from every source are checked later, so this only mends spelling. */
export function dialometerReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'dialometer',
    recognises: (record) =>
      typeof record.turns === 'object' &&
      !objectsAt(record, 'turns').some((turn) => 'role' in turn && !('speaker' in turn)),
    read(record) {
      for (const turn of objectsAt(record, 'turns') as Record<string, unknown>[]) {
        if (typeof turn.speaker === 'string') turn.speaker = speakers.strictly(turn.speaker);
        for (const field of NUMBERS) {
          if (typeof turn[field] === 'string') turn[field] = numberOf(turn[field], field);
        }
      }
      return [{ kind: 'dialog', draft: record as Draft }];
    },
  };
}
