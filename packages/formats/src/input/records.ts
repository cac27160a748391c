// Whatever its syntax, a file is a series of records: JSON objects, or table rows by column name.

import { invalid, type Place } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { csvRows, possibleDelimiters, rowsOfHead } from './csv-rows.ts';
import type { Fields } from './fields.ts';
import type { ImportLog } from './import-log.ts';
import { jsonPassages, looksLikeJson } from './json-passages.ts';
import { parseJson } from './json-values.ts';
import { parquetRecords } from './parquet.ts';
import { blocksOf, type Source } from './sources.ts';
import { ENOUGH_KNOWN_COLUMNS, findHeader, HEADER_WITHIN, tableRecords } from './table.ts';
import { textOf } from './text.ts';
import type { NumberStyle } from './values.ts';
import { sheetsOf } from './workbook.ts';
import { unwrapped } from './wrappers.ts';

export interface InputRecord extends NumberStyle {
  readonly fields: Fields;
  readonly place: Place;
  /** All rows of a table have the same fields, so the first shows whether the file can be read. */
  readonly isRow?: boolean;
}

export interface RecordOptions {
  readonly log: ImportLog;
  readonly encoding?: string | undefined;
  /** The path of the records in a JSON value that wraps them. */
  readonly wrapper?: string | undefined;
  isColumn(name: string): boolean;
  onRead(bytes: number): void;
  /** The records of text that is neither JSON nor plainly a table, if it has any. */
  plainText?(
    file: string,
    head: string,
    text: AsyncIterable<string>,
  ): AsyncIterable<InputRecord> | undefined;
}

export async function* recordsOf(
  source: Source,
  options: RecordOptions,
): AsyncGenerator<InputRecord> {
  const blocks = blocksOf(source.file, options.onRead);
  try {
    const { head, all } = await peeked(blocks);
    const kind = await binaryKindOf(head);
    if (kind === 'workbook') yield* workbookRecords(source.file, all, options);
    else if (kind === 'parquet') yield* parquetRecords(source.file, all);
    else if (kind === undefined) yield* textRecords(source, all, options);
    else if (source.inFolder) options.log.note(`Files of the kind ${kind.other} were not read`);
    else {
      const remedy =
        'Export the data as JSON, CSV, xlsx or Parquet, or save its text as a transcript.';
      throw invalid(`this is a file of the kind ${kind.other}, which cannot be imported`, remedy, {
        file: source.file,
      });
    }
  } finally {
    await blocks.return();
  }
}

async function* textRecords(
  { file, extension }: Source,
  blocks: AsyncIterable<Buffer>,
  options: RecordOptions,
): AsyncGenerator<InputRecord> {
  const { log, encoding } = options;
  const { head, all: text } = await peeked(textOf(file, blocks, { encoding, note: log.note }));
  if (looksLikeJson(head) || /^(jsonl?|ndjson)$/.test(extension)) {
    return yield* jsonRecords(file, head, text, options);
  }
  const { delimiter, header } = likeliestDelimiter(head, options.isColumn);
  const plain = header.known < ENOUGH_KNOWN_COLUMNS && options.plainText?.(file, head, text);
  if (plain) return yield* plain;
  const rows = csvRows(file, text, delimiter);
  for await (const { fields, line } of tableRecords(file, rows, header, log)) {
    yield { fields, place: { file, line }, isRow: true, decimalComma: delimiter === ';' };
  }
}

/** The one that gives the header with the most known columns or, failing that, the widest. */
function likeliestDelimiter(head: string, isColumn: RecordOptions['isColumn']) {
  return possibleDelimiters(head)
    .map((delimiter) => ({
      delimiter,
      header: findHeader(rowsOfHead(head, delimiter, HEADER_WITHIN), isColumn),
    }))
    .reduce((best, next) => {
      const lead = next.header.known - best.header.known || next.header.width - best.header.width;
      return lead > 0 ? next : best;
    });
}

/** The first item, and all of them. */
async function peeked<Item>(items: AsyncGenerator<Item>) {
  const head = (await items.next()).value as Item;
  async function* all() {
    yield head;
    yield* items;
  }
  return { head, all: all() };
}

async function* jsonRecords(
  file: string,
  head: string,
  text: AsyncIterable<string>,
  { log, wrapper }: RecordOptions,
) {
  for await (const passage of jsonPassages(file, head, text)) {
    const place = { file, line: passage.line };
    const objects = log.attempt(place, () => unwrapped(parseJson(passage.text), wrapper, log.note));
    for (const fields of objects ?? []) yield { fields, place };
  }
}

/** Reads the sheets that have the most known columns. */
async function* workbookRecords(
  file: string,
  blocks: AsyncIterable<Buffer>,
  options: RecordOptions,
) {
  const { log, isColumn } = options;
  const sheets = (await sheetsOf(file, blocks))
    .map((sheet) => ({ ...sheet, header: findHeader(sheet.rows, isColumn) }))
    .filter(({ header }) => header.width > 0);
  const most = Math.max(...sheets.map(({ header }) => header.known));
  for (const { name, rows, header } of sheets) {
    if (header.known < most) {
      log.note(`The sheet ${quoted(name)} lacks the columns, and was not read`);
      continue;
    }
    const where = sheets.length > 1 ? `${file}, sheet ${quoted(name)}` : file;
    const numbered = rows.map((cells, index) => ({ cells, line: index + 1 }));
    for await (const { fields, line } of tableRecords(where, numbered, header, log)) {
      yield { fields, place: { file: where, line }, isRow: true };
    }
  }
}

/** file-type is asked only about these: it is slow to load, and takes a CSV that starts with "BM" for a bitmap. */
const SIGNS_OF_BINARY =
  /^(%PDF|\{\\rtf|<\?xml|PAR1|SQLite|RIFF|ARROW1)|^(?!\xff\xfe|\xfe\xff).*[^\0\t-\r -\xff]/s;

/** Undefined for text. */
async function binaryKindOf(
  head: Buffer,
): Promise<'workbook' | 'parquet' | { other: string } | undefined> {
  const start = head.toString('latin1', 0, 64);
  if (/^\s*<(!doctype html|html)/i.test(start)) return { other: 'HTML' };
  if (!SIGNS_OF_BINARY.test(start)) return undefined;
  const { fileTypeFromBuffer } = await import('file-type');
  // A zip archive that is cut off after its first block may not tell what it holds.
  const { ext = '' } = (await fileTypeFromBuffer(head).catch(() => ({ ext: 'zip' }))) ?? {};
  if (ext === 'parquet') return ext;
  if (/^(xls[xm]|zip)$/.test(ext)) return 'workbook';
  return ext ? { other: ext === 'cfb' ? 'XLS or DOC' : ext.toUpperCase() } : undefined;
}
