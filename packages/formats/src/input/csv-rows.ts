import { invalid } from '@dialometer/core/error';
import Papa from 'papaparse';
import { refuseLongRecord } from './limits.ts';
import { countOf } from './lines.ts';

export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const QUOTING = 'Put the whole cell in double quotes, and double each quote inside it.';

/** Excel's own way to name the delimiter is a first line such as "sep=;". */
export function possibleDelimiters(head: string): string[] {
  const named = /^"?sep=([^\n"])/i.exec(head)?.[1];
  return named ? [named] : DELIMITERS;
}

export function rowsOfHead(head: string, delimiter: string, count: number): string[][] {
  return Papa.parse<string[]>(head, { delimiter, newline: '\n', preview: count }).data;
}

export async function* csvRows(
  file: string,
  text: AsyncIterable<string>,
  delimiter: string,
): AsyncGenerator<Row> {
  let line = 1;
  let unfinished = '';

  function* rowsSoFar(more: boolean) {
    const parser = new Papa.Parser({ delimiter, newline: '\n' });
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(unfinished, 0, more);
    unfinished = unfinished.slice(meta.cursor);
    for (const [index, cells] of data.entries()) {
      // After a stray quote there is no telling where rows end, so this cannot be skipped.
      if (index === errors[0]?.row) {
        throw invalid('a quote in this row is not closed properly', QUOTING, { file, line });
      }
      yield { cells, line };
      line += cells.reduce((lines, cell) => lines + countOf('\n', cell), 1);
    }
  }

  let parseFrom = 0;
  for await (const block of text) {
    unfinished += block;
    refuseLongRecord(unfinished.length, { file, line }, `A quote may be open. ${QUOTING}`);
    if (unfinished.length < parseFrom) continue;
    yield* rowsSoFar(true);
    // A very long row is tried again only when it has doubled, which keeps the work linear.
    parseFrom = 2 * unfinished.length;
  }
  yield* rowsSoFar(false);
}
