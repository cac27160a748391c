import { DialometerError } from '@dialometer/core/error';
import type { Reporter } from '@dialometer/core/reporter';
import { Findings } from '@dialometer/formats/input/findings';
import type { FileOptions, Found, Reading } from '@dialometer/formats/input/read-files';

export interface InputOptions extends FileOptions {
  /** Files and folders. "-" is standard input. */
  readonly files?: readonly string[];
  /** Leave out bad records and list them, where the default is to stop and write nothing. */
  readonly skipInvalid?: boolean;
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
    findings: new Findings(options),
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

export function reportOn({ findings, formats }: Reading): InputReport {
  const { skipped, skips, notes } = findings;
  return { formats: [...formats], skipped, skips, notes };
}

export function nothingFound(
  noun: string,
  { findings, files = [] }: Reading & InputOptions,
): DialometerError {
  const reasons = [...findings.skips, ...findings.notes.map(({ note }) => note)].slice(0, 3);
  const where = files.length === 1 ? files[0] : 'the input';
  return new DialometerError(
    'invalid-input',
    [`No ${noun} could be read from ${where}`, ...reasons].join('\n  '),
    {
      remedy: 'Check that it is the right file. docs/importing.md describes each format.',
    },
  );
}

/** Gathers items until their sizes add up to `limit`. */
export async function* pagesOf<Item>(
  items: AsyncIterable<Item>,
  limit: number,
  sizeOf: (item: Item) => number = () => 1,
): AsyncGenerator<Item[]> {
  let page: Item[] = [];
  let size = 0;
  for await (const item of items) {
    page.push(item);
    size += sizeOf(item);
    if (size < limit) continue;
    yield page;
    [page, size] = [[], 0];
  }
  if (page.length > 0) yield page;
}
