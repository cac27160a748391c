import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { invalid } from '@dialometer/core/error';
import { type Fields, isFields } from './fields.ts';

/** One group of rows at a time is in memory. Errors give the row's number as its line. */
export async function* parquetRecords(file: string, blocks: AsyncIterable<Buffer>) {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } = await import(
    'hyparquet'
  );
  const { compressors } = await import('hyparquet-compressors');
  const unreadable = ({ message }: Error): never => {
    throw invalid(`not a readable Parquet file: ${message}`, 'Copy or write it again.', { file });
  };
  // Parquet is read from its end, so what comes through a pipe or gzip has to be held whole.
  const isOnDisk = !/\.gz$/i.test(file) && (await stat(file).catch(() => undefined))?.isFile();
  const bytes = isOnDisk
    ? await asyncBufferFromFile(file)
    : new Uint8Array(await buffer(blocks)).buffer;
  const metadata = await parquetMetadataAsync(bytes).catch(unreadable);
  let rowStart = 0;
  for (const { num_rows } of metadata.row_groups) {
    const rowEnd = rowStart + Number(num_rows);
    const rows = await parquetReadObjects({
      file: bytes,
      metadata,
      compressors,
      rowStart,
      rowEnd,
    }).catch(unreadable);
    for (const row of rows)
      yield { fields: asJson(row) as Fields, place: { file, line: ++rowStart } };
  }
}

function asJson(value: unknown): unknown {
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array || Number.isNaN(value)) return null;
  if (Array.isArray(value)) return value.map(asJson);
  if (!isFields(value)) return value ?? null;
  // pandas stores its index as a column.
  const fields = Object.entries(value).filter(([name]) => !name.startsWith('__index_level_'));
  return Object.fromEntries(fields.map(([name, inner]) => [name, asJson(inner)]));
}
