import { DialometerError } from '@dialometer/core/error';
import { type Findings, quoted } from '@dialometer/formats/input/findings';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Corpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/import/dialog-keys';

/** The rows whose dialog the corpus has, each with that dialog's key. The others are rejected. */
export async function withKnownDialogs<Row extends { readonly dialogId: string }>(
  db: Database,
  corpus: Corpus,
  page: readonly Found<Row>[],
  findings: Findings,
): Promise<(Found<Row> & { rowId: number })[]> {
  const stored = await findDialogKeys(
    db,
    corpus.id,
    page.map(({ item }) => item.dialogId),
  );
  return page.flatMap(({ item, place }) => {
    const rowId = stored.get(item.dialogId)?.rowId;
    if (rowId !== undefined) return { item, place, rowId };
    findings.reject(unknownDialog(corpus, item.dialogId), place);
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
