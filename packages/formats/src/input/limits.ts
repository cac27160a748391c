import { DialometerError, type Place } from '@dialometer/core/error';
import { numeral } from '@dialometer/core/phrases';

/** Set well above real logs. docs/importing.md states them. */
export const LIMITS = {
  /** Characters in a line, a table row or one JSON value. */
  recordLength: 32_000_000,
  nesting: 200,
  turns: 100_000,
  /** Dialogs that one import puts together from rows or spans. Their ids are kept in memory. */
  groupedDialogs: 2_000_000,
  /** Characters in the id of a dialog, system, user or rater. */
  idLength: 500,
  /** A workbook is the one kind of file that is read whole. */
  workbookMegabytes: 50,
};

export function refuseLongRecord(length: number, place: Place, remedy: string): void {
  if (length <= LIMITS.recordLength) return;
  const limit = numeral(LIMITS.recordLength);
  throw new DialometerError('refused', `this record is longer than ${limit} characters`, {
    remedy,
    place,
  });
}
