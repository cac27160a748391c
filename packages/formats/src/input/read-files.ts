import { sumOf } from '@dialometer/core/collections';
import { DialometerError, invalid, type Place } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import { Columns, type Mapping, namesOf, type Vocabulary } from './columns.ts';
import type { Fields } from './fields.ts';
import type { ImportLog } from './import-log.ts';
import { type InputRecord, type RecordOptions, recordsOf } from './records.ts';
import { listSources, type Source } from './sources.ts';

export interface ReadContext extends Omit<InputRecord, 'fields'> {
  readonly columns: Columns;
  /** Counts something that is ignored or assumed, for the user to see. */
  note(note: string): void;
}

/** Turns the records of one format into items. A `DialometerError` from `read` marks a bad record. */
export interface Reader<Item> {
  /** What `--format` calls it. */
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
  /** The column that holds a field, as in `{dialog_id: 'Call'}`. */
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
  readonly remedy: string;
}

export interface Found<Item> {
  readonly item: Item;
  readonly place: Place;
}

/** A file's first few records may be bad ones. If none of this many is known, the file is not. */
const TRIES = 10;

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
  const options = { log, encoding, isColumn, onRead, plainText: content.plainText };
  const job = { content, reading, columns, named };
  for (const source of sources) yield* readSource(source, recordsOf(source, options), job);
}

async function* readSource<Item>(
  { file, inFolder }: Source,
  records: AsyncIterable<InputRecord>,
  job: { content: ContentKind<Item>; reading: Reading; columns: Columns; named?: Reader<Item> },
): AsyncGenerator<Found<Item>> {
  const { content, reading, columns, named } = job;
  const { log } = reading;
  const unknown: InputRecord[] = [];
  let reader = inFolder ? undefined : named;
  for await (const record of records) {
    const { fields, place, isRow, decimalComma } = record;
    const context = { place, isRow, decimalComma, columns, note: log.note };
    const found = reader ?? recognise(named ? [named] : content.readers, fields, context);
    if (!found) {
      if (unknown.push(record) === TRIES || isRow) break;
      continue;
    }
    reader = found;
    reading.formats.add(found.name);
    for (const bad of unknown.splice(0)) log.reject(unrecognised(bad, content), bad.place);
    const items = log.attempt(place, () => [...found.read(fields, context)]);
    for (const item of items ?? []) yield { item, place };
  }
  const [first] = unknown;
  if (first && !inFolder) throw unrecognised(first, content, first.isRow ? { file } : first.place);
  if (!reader) log.note(`${file} holds no ${content.noun}, and was left out`);
}

function readerNamed<Item>(format: string | undefined, readers: readonly Reader<Item>[]) {
  const wanted = format?.toLowerCase() ?? 'auto';
  const reader = readers.find(({ name, aliases }) => name === wanted || aliases?.includes(wanted));
  // These name only a syntax, which is always recognised.
  if (reader || /^(auto|jsonl?|csv|tsv|xlsx)$/.test(wanted)) return reader;
  const names = readers.map(({ name }) => name);
  throw invalid(`There is no format ${quoted(format)}`, `Choose ${listed(names, 'or')}.`);
}

/** A fault that shows here, such as a wrong mapping, is the whole file's and cannot be skipped. */
function recognise<Item>(readers: readonly Reader<Item>[], fields: Fields, context: ReadContext) {
  try {
    return readers.find((reader) => reader.recognises(fields, context));
  } catch (error) {
    if (!(error instanceof DialometerError)) throw error;
    throw invalid(error.message, error.remedy, { file: context.place.file });
  }
}

function unrecognised(
  { fields, isRow }: InputRecord,
  { noun, remedy }: ContentKind<unknown>,
  place?: Place,
) {
  const names = `${isRow ? 'columns' : 'fields'} ${namesOf(Object.keys(fields))}`;
  return invalid(`no ${noun} can be recognised in the ${names}`, remedy, place);
}
