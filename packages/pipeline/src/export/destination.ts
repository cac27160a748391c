import { advice, option } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { invalid } from '@dialometer/core/error';
import { formatOfName, type TableFormat } from '@dialometer/formats/output/table-file';
import type { DialogRange } from '@dialometer/store/export/dialog-ranges';
import type { Workspace } from '../workspace/workspace.ts';

export interface Destination {
  /** The file to write. An older one is replaced only when the new one is whole. */
  readonly out: string;
  /** Taken from the file's name if left out. */
  readonly format?: TableFormat;
}

export function formatOf({ out, format }: Destination, usual: TableFormat): TableFormat {
  if (!format && /\.(xlsx?|tsv|json|gz|parquet)$/i.test(out)) {
    throw invalid(
      `Exports are CSV or JSON Lines, which the name ${out} does not suggest`,
      advice`End the name in .csv or .jsonl, or choose with ${option('format')}.`,
    );
  }
  return format ?? formatOfName(out) ?? usual;
}

/** The rows of each range in turn, with progress. */
export async function* exportPages<Row>(
  { reporter }: Workspace,
  ranges: readonly DialogRange[],
  rowsIn: (range: DialogRange) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  const total = sumOf(ranges, ({ rowIds }) => rowIds.length);
  let done = 0;
  for (const range of ranges) {
    yield await rowsIn(range);
    done += range.rowIds.length;
    reporter.progress('Exporting', done, total);
  }
}
