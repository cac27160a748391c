import { chunks } from '@dialometer/core/collections';
import type { FeatureRow, FeatureSet } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { insertFeatures } from '@dialometer/store/labelling/features';

/** Stored rows are good for as long as this stays the same. */
export function featureKey({ name, version }: FeatureSet): string {
  return `${name}@${version}`;
}

/** Few enough that their text is freed in the young generation, where that is cheap. */
const TRANSCRIPTS_AT_ONCE = 250;

/** Computes and stores the dialogs' features, and returns them by dialog. */
export async function computeFeatures(
  db: Database,
  features: FeatureSet,
  dialogIds: readonly number[],
): Promise<Map<number, FeatureRow>> {
  const rows = new Map<number, FeatureRow>();
  for (const page of chunks(dialogIds, TRANSCRIPTS_AT_ONCE)) {
    for (const dialog of await dialogsByRowId(db, page))
      rows.set(dialog.rowId, features.extract(dialog));
  }
  if (rows.size === 0) return rows;
  const encoded = Array.from(rows, ([dialogId, row]) => ({ dialogId, encoded: encodeRow(row) }));
  await insertFeatures(db, { key: featureKey(features), columns: features.columns }, encoded);
  return rows;
}

function encodeRow({ values, tokens = new Uint32Array() }: FeatureRow): Uint8Array {
  const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
    new Uint8Array(buffer, byteOffset, byteLength);
  return Buffer.concat([bytesOf(values), bytesOf(tokens)]);
}

export function decodeRow(encoded: Uint8Array, columns: number): FeatureRow {
  // Node hands out buffers on 8-byte boundaries, so they can be viewed without a copy.
  const { buffer, byteOffset, length } = encoded;
  return {
    values: new Float32Array(buffer, byteOffset, columns),
    tokens: new Uint32Array(buffer, byteOffset + 4 * columns, length / 4 - columns),
  };
}
