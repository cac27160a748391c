import { writeFileAtomically } from './atomic-file.ts';
import { csvLine } from './csv.ts';

export type TableFormat = 'csv' | 'jsonl';
type Pages<Row> = AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;

/** The format that a file's name asks for. */
export function formatOfName(path: string): TableFormat | undefined {
  if (/\.csv$/i.test(path)) return 'csv';
  return /\.(jsonl|ndjson)$/i.test(path) ? 'jsonl' : undefined;
}

/** Writes rows a page at a time, and returns how many. `columns` are those of the CSV form. */
export async function writeTable<Row extends object>(
  path: string,
  format: TableFormat,
  columns: readonly (keyof Row & string)[],
  pages: Pages<Row>,
): Promise<number> {
  let count = 0;
  const lineOf = (row: Row) =>
    format === 'csv' ? csvLine(columns.map((column) => row[column])) : `${JSON.stringify(row)}\n`;
  async function* text() {
    if (format === 'csv') yield csvLine(columns);
    for await (const page of pages) {
      count += page.length;
      yield page.map(lineOf).join('');
    }
  }
  await writeFileAtomically(path, text());
  return count;
}
