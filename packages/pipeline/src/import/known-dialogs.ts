import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Corpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import { Erasures } from './erasures.ts';

/** As pandas and spreadsheets write a whole number in a column that has gaps. */
const WHOLE_NUMBER_WITH_POINT = /^(\d+)\.0$/;

/** The rows whose dialog the corpus has, each with that dialog's keys. The others are rejected. */
export async function withKnownDialogs<Row extends { readonly dialogId: string }>(
  db: Database,
  corpus: Corpus,
  page: readonly Found<Row>[],
  log: ImportLog,
): Promise<(Found<Row> & { rowId: number; externalId: string })[]> {
  const plain = (id: string) => id.replace(WHOLE_NUMBER_WITH_POINT, '$1');
  const ids = page.flatMap(({ item }) => [item.dialogId, plain(item.dialogId)]);
  const stored = await findDialogKeys(db, corpus.id, ids);
  const erasures = await Erasures.load(db);
  return page.flatMap(({ item, place }) => {
    const known = stored.get(item.dialogId) ?? stored.get(plain(item.dialogId));
    if (known) return { item, place, rowId: known.rowId, externalId: known.externalId };
    if (erasures.hasDialogId(item.dialogId)) log.note('Rows about erased dialogs were left out');
    else log.reject(unknownDialog(corpus, item.dialogId), place);
    return [];
  });
}

function unknownDialog(corpus: Corpus, id: string): DialometerError {
  const spreadsheet = /^[\d.,]+(e[-+]?\d+)?$/i.test(id)
    ? ' A spreadsheet may have rewritten the id as a number, as it does with 007 and 1e5.'
    : '';
  return new DialometerError('not-found', `corpus "${corpus.name}" has no dialog ${quoted(id)}`, {
    remedy: advice`Import the dialog first, or check ${option('corpus')}.${spreadsheet}`,
  });
}
