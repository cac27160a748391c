import { type DialometerError, invalid } from '@dialometer/core/error';
import type { Reporter } from '@dialometer/core/reporter';
import { ImportLog } from '@dialometer/formats/input/import-log';
import type { FileOptions, Found, Reading } from '@dialometer/formats/input/read-files';

export interface InputOptions extends FileOptions {
  /** Files and folders. "-" is standard input. */
  readonly files?: readonly string[];
  /** Leave out bad records and list them, where the default is to stop and write nothing. */
  readonly skipInvalid?: boolean;
  /** Put before each dialog's id, where the logs of several systems use the same ids. */
  readonly idPrefix?: string;
}

export type Items<Item> = Iterable<Item> | AsyncIterable<Item>;

/** What every import reports besides its counts. */
export interface InputReport {
  readonly formats: string[];
  /** Bad records that were left out. `skips` gives the place and cause of the first thousand. */
  readonly skipped: number;
  readonly skips: string[];
  /** What was ignored or assumed, and how often. */
  readonly notes: { note: string; count: number }[];
}

export function startReading<Options extends InputOptions>(
  options: Options,
  reporter: Reporter,
): Options & Reading {
  return {
    ...options,
    log: new ImportLog(options, reporter.wording),
    formats: new Set(),
    progress: (bytes, total) =>
      reporter.progress('Importing', bytes, total >= bytes ? total : undefined),
  };
}

/** Items that a program passes have no file, so errors give their position, from 1, as the line. */
export async function* numbered<Item>(
  name: string,
  items: Items<Item>,
): AsyncGenerator<Found<Item>> {
  let line = 1;
  for await (const item of items) yield { item, place: { file: name, line: line++ } };
}

/** A row of ratings or scores, with the ids under which its dialogs were imported. */
export function withIdPrefix<Row extends { dialogId: string; otherDialogId?: string }>(
  row: Row,
  { idPrefix }: InputOptions,
): Row {
  if (!idPrefix) return row;
  const { dialogId, otherDialogId: other } = row;
  return { ...row, dialogId: idPrefix + dialogId, otherDialogId: other && idPrefix + other };
}

export function reportOn({ log, formats }: Reading): InputReport {
  const { skipped, skips, notes } = log;
  return { formats: [...formats], skipped, skips, notes };
}

export function nothingFound(
  noun: string,
  { log, files = [] }: Reading & InputOptions,
): DialometerError {
  const reasons = [...log.skips, ...log.notes.map(({ note }) => note)].slice(0, 3);
  const where = files.length === 1 ? files[0] : 'the input';
  return invalid(
    [`No ${noun} could be read from ${where}`, ...reasons].join('\n  '),
    'Check that it is the right file. docs/importing.md describes each format.',
  );
}
