import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { withoutFormulaGuard } from '../output/csv.ts';
import type { Row } from './csv-rows.ts';
import { type Fields, isBlank } from './fields.ts';
import type { ImportLog } from './import-log.ts';

/** A title and notes above the header take at most this many rows. */
export const HEADER_WITHIN = 30;
/** A row that names this many known columns is surely a header. */
export const ENOUGH_KNOWN_COLUMNS = 2;

export interface Header {
  readonly index: number;
  /** How many of its names are known, counted up to `ENOUGH_KNOWN_COLUMNS`. */
  readonly known: number;
  readonly width: number;
}

/** The first row that names known columns or, failing that, the first with several cells. */
export function findHeader(rows: readonly string[][], isColumn: (name: string) => boolean): Header {
  const candidates = rows.slice(0, HEADER_WITHIN).map((cells, index) => ({
    index,
    known: Math.min(ENOUGH_KNOWN_COLUMNS, cells.filter(isColumn).length),
    width: cells.filter((cell) => !isBlank(cell)).length,
  }));
  const rank = ({ known, width }: Header) => (width > 1 ? 2 + known : width);
  return candidates.reduce((best, next) => (rank(next) > rank(best) ? next : best), {
    index: 0,
    known: 0,
    width: 0,
  });
}

/** Each row under the header, by column name. */
export async function* tableRecords(
  file: string,
  rows: AsyncIterable<Row> | Iterable<Row>,
  header: Header,
  log: ImportLog,
): AsyncGenerator<{ fields: Fields; line: number }> {
  let above = header.index;
  let names: (string | undefined)[] | undefined;
  let titles: readonly string[] = [];
  for await (const { cells, line } of rows) {
    const isEmpty = cells.every(isBlank);
    if (above-- > 0) {
      if (!isEmpty && !/^sep=/i.test(cells[0] ?? ''))
        log.note('Rows above the header were ignored');
    } else if (!names) {
      names = columnNames(cells, { file, line }, log);
      titles = cells;
    } else if (cells.length === titles.length && cells.every((cell, at) => cell === titles[at])) {
      log.note('A repeated header was ignored');
    } else if (!cells.slice(names.length).every(isBlank)) {
      const cause = `this row has ${cells.length} cells and the header has ${names.length}`;
      const remedy = 'Put quotes around a cell that holds the delimiter.';
      log.reject(invalid(cause, remedy), { file, line });
    } else if (!isEmpty) {
      const fields: Record<string, string> = {};
      for (const [at, name] of names.entries())
        if (name) fields[name] = withoutFormulaGuard(cells[at] ?? '');
      if (!Object.values(fields).every(isBlank)) yield { fields, line };
    }
  }
}

/** Undefined for a column without a name, such as the index that pandas and R write. */
function columnNames(
  cells: readonly string[],
  place: { file: string; line: number },
  log: ImportLog,
) {
  const seen = new Set<string>();
  const width = cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  return cells.slice(0, width).map((cell) => {
    const name = cell.trim();
    if (/^(Unnamed: \d+|\.{3}\d+|__proto__|)$/.test(name)) {
      log.note('A column without a name was ignored');
      return undefined;
    }
    if (seen.has(name))
      throw invalid(`two columns are named ${quoted(name)}`, 'Rename one.', place);
    seen.add(name);
    return name;
  });
}
