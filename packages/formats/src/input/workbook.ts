import { buffer } from 'node:stream/consumers';
import { DialometerError, invalid } from '@dialometer/core/error';
import { LIMITS } from './limits.ts';

export interface Worksheet {
  readonly name: string;
  readonly rows: string[][];
}

export async function sheetsOf(file: string, blocks: AsyncIterable<Buffer>): Promise<Worksheet[]> {
  const { default: readWorkbook } = await import('read-excel-file/node');
  const bytes = await buffer(limited(file, blocks));
  // Numbers stay as the file spells them, so that a long id loses no digits.
  const sheets = await readWorkbook(bytes, { trim: false, parseNumber: (text) => text }).catch(
    () => {
      const remedy = 'Unpack it if it is a zip archive. Otherwise save it again as xlsx or CSV.';
      throw invalid('this is not a readable xlsx workbook', remedy, { file });
    },
  );
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    rows: data.map((row) => row.map(cellText)),
  }));
}

async function* limited(file: string, blocks: AsyncIterable<Buffer>) {
  let size = 0;
  for await (const block of blocks) {
    size += block.length;
    if (size > LIMITS.workbookMegabytes * 1e6) {
      throw new DialometerError('refused', `a workbook may have ${LIMITS.workbookMegabytes} MB`, {
        remedy: 'Save it as CSV, which has no such limit.',
        place: { file },
      });
    }
    yield block;
  }
}

/** A spreadsheet's times have no zone. */
function cellText(cell: unknown): string {
  return cell instanceof Date
    ? cell.toISOString().slice(0, -1)
    : `${cell ?? ''}`.replace(/\r\n?/g, '\n');
}
