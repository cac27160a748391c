import type { Text } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError, invalid, type Place } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import { Columns, type Mapping, namesOf, type Vocabulary } from './columns.ts';
import type { Fields } from './fields.ts';
import type { ImportLog } from './import-log.ts';
import { type InputRecord, type RecordOptions, recordsOf } from './records.ts';
import { listSources, type Source } from './sources.ts';
import { recordsInside } from './wrappers.ts';

export interface ReadContext extends Omit<InputRecord, 'fields'> {
  readonly columns: Columns;
  /** Counts something that is ignored or assumed, for the user to see. */
  note(note: Text): void;
}

/** Turns the records of one format into items. A `DialometerError` from `read` marks a bad record. */
export interface Reader<Item> {
  /** What the option `format` calls it. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** The column names that it knows, by which the header of a table is found. */
  readonly vocabularies?: readonly Vocabulary[];
  /** Asked of a file's first records. */
  recognises(record: Fields, context: ReadContext): boolean;
  read(record: Fields, context: ReadContext): Iterable<Item>;
}

export interface FileOptions {
  /** Recognised from the content if left out. */
  readonly format?: string;
  readonly encoding?: string;
  /** The column or path that holds a field, as in `{dialog_id: 'Call'}`. */
  readonly map?: Mapping;
}

export interface Reading extends FileOptions {
  readonly log: ImportLog;
  /** Receives the name of each format that was read. */
  readonly formats: Set<string>;
  progress?(bytes: number, total: number): void;
}

/** The readers for one kind of content, and what to tell a user whose file fits none of them. */
export interface ContentKind<Item> extends Pick<RecordOptions, 'plainText'> {
  readonly noun: string;
  readonly readers: readonly Reader<Item>[];
  /** It may rest on the file's first records. */
  readonly remedy: Text | ((records: readonly Fields[]) => Text);
}

export interface Found<Item> {
  readonly item: Item;
  readonly place: Place;
}

/** A file's first records may lack fields, so this many are tried before it is given up. */
const MOST_UNRECOGNISED = 1000;

export async function* readFiles<Item>(
  paths: readonly string[],
  content: ContentKind<Item>,
  reading: Reading,
): AsyncGenerator<Found<Item>> {
  const { log, encoding } = reading;
  const named = readerNamed(reading.format, content.readers);
  const columns = new Columns(reading.map);
  const isColumn = columns.recogniser(
    content.readers.flatMap(({ vocabularies = [] }) => vocabularies),
  );
  const sources = await listSources(paths, log);
  const total = sumOf(sources, ({ size }) => size);
  let done = 0;
  const onRead = (bytes: number) => {
    done += bytes;
    reading.progress?.(done, total);
  };
  const { plainText } = content;
  const options = { log, encoding, isColumn, onRead, plainText, wrapper: reading.map?.records };
  const job = { content, reading, columns, named };
  for (const source of sources) yield* readSource(source, recordsOf(source, options), job);
  if (reading.formats.size > 0) columns.refuseMissing(sources[0]?.file ?? '');
}

async function* readSource<Item>(
  { file, inFolder }: Source,
  records: AsyncIterable<InputRecord>,
  job: { content: ContentKind<Item>; reading: Reading; columns: Columns; named?: Reader<Item> },
): AsyncGenerator<Found<Item>> {
  const { content, reading, columns, named } = job;
  const { log } = reading;
  const readers = named ? [named] : content.readers;
  const contextOf = ({ place, isRow, decimalComma }: InputRecord) => ({
    place,
    isRow,
    decimalComma,
    columns,
    note: log.note,
  });
  /** Records that are read once the format is known. */
  const waiting: InputRecord[] = [];
  let reader: Reader<Item> | undefined;
  let hasWrappers = false;

  for await (const outer of records) {
    if (outer.isRow && !reader) columns.startTable();
    const readerOf = (fields: Fields) => recognise(readers, fields, contextOf(outer));
    if (!hasWrappers) reader ??= readerOf(outer.fields);
    const mayBeWrapper = !outer.isRow && (hasWrappers || !reader);
    const inner: Fields[] = mayBeWrapper ? recordsInside(outer.fields, readerOf, log.note) : [];
    for (const fields of inner) reader ??= readerOf(fields);
    hasWrappers ||= inner.length > 0;
    // A file that the user names is read in the format that they name, even if it looks otherwise.
    if (!inFolder) reader ??= named;
    if (inner.length === 0) waiting.push(outer);
    for (const fields of inner) waiting.push({ ...outer, fields });
    if (!reader) {
      if (waiting.length >= MOST_UNRECOGNISED || (outer.isRow && inFolder)) break;
      continue;
    }
    reading.formats.add(reader.name);
    for (const record of waiting.splice(0)) {
      const { fields, place, isRow } = record;
      let items: Item[] = [];
      try {
        items = [...reader.read(fields, contextOf(record))];
      } catch (error) {
        if (isRow) columns.refuseMissing(file);
        log.reject(error, place);
      }
      for (const item of items) yield { item, place };
    }
    if (outer.isRow) columns.refuseMissing(file);
  }
  if (reader) return;
  if (waiting.length === 0 || inFolder)
    return log.note(`${file} holds no ${content.noun}, and was left out`);
  columns.refuseMissing(file);
  throw unrecognised(waiting, content);
}

function readerNamed<Item>(format: string | undefined, readers: readonly Reader<Item>[]) {
  const wanted = format?.toLowerCase() ?? 'auto';
  const reader = readers.find(({ name, aliases }) => name === wanted || aliases?.includes(wanted));
  // These name only a syntax, which is always recognised.
  if (reader || /^(auto|jsonl?|csv|tsv|xlsx|parquet)$/.test(wanted)) return reader;
  const names = readers.map(({ name }) => name);
  throw invalid(`There is no format ${quoted(format)}`, `Choose ${listed(names, 'or')}.`);
}

/** A fault that shows here, such as a wrong mapping, is the whole file's and cannot be skipped. */
function recognise<Item>(readers: readonly Reader<Item>[], fields: Fields, context: ReadContext) {
  try {
    return readers.find((reader) => reader.recognises(fields, context));
  } catch (error) {
    if (!(error instanceof DialometerError)) throw error;
    throw invalid(error.advice.message, error.advice.remedy, { file: context.place.file });
  }
}

function unrecognised(records: readonly InputRecord[], content: ContentKind<unknown>) {
  const { remedy } = content;
  const { fields, isRow, place } = records[0] as InputRecord;
  const names = `${isRow ? 'columns' : 'fields'} ${namesOf(Object.keys(fields))}`;
  return invalid(
    `no ${content.noun} can be recognised in the ${names}`,
    typeof remedy === 'function' ? remedy(records.map(({ fields }) => fields)) : remedy,
    isRow ? { file: place.file } : place,
  );
}
