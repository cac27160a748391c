import { DialometerError } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Corpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/dialog-keys';

/** The rows whose dialog the corpus has, each with that dialog's key. The others are rejected. */
export async function withKnownDialogs<Row extends { readonly dialogId: string }>(
  db: Database,
  corpus: Corpus,
  page: readonly Found<Row>[],
  log: ImportLog,
): Promise<(Found<Row> & { rowId: number })[]> {
  const stored = await findDialogKeys(
    db,
    corpus.id,
    page.map(({ item }) => item.dialogId),
  );
  return page.flatMap(({ item, place }) => {
    const rowId = stored.get(item.dialogId)?.rowId;
    if (rowId !== undefined) return { item, place, rowId };
    log.reject(unknownDialog(corpus, item.dialogId), place);
    return [];
  });
}

function unknownDialog(corpus: Corpus, id: string): DialometerError {
  const spreadsheet = /^[\d.,]+(e[-+]?\d+)?$/i.test(id)
    ? ' A spreadsheet may have rewritten the id as a number, as it does with 007 and 1e5.'
    : '';
  return new DialometerError('not-found', `corpus "${corpus.name}" has no dialog ${quoted(id)}`, {
    remedy: `Import the dialog first, or check --corpus.${spreadsheet}`,
  });
}
