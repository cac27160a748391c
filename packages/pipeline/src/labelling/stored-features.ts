import { chunks } from '@dialometer/core/collections';
import type { FeatureRow, FeatureSet } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { insertFeatures, readFeatures } from '@dialometer/store/labelling/features';

/** Stored rows are good for as long as this stays the same. */
export function featureKey({ name, version }: FeatureSet): string {
  return `${name}@${version}`;
}

/** Few enough that their text dies young, which is when collecting it is cheap. */
const TRANSCRIPTS_AT_ONCE = 250;

/** By dialog. Rows that the database lacks are computed and stored. */
export async function featureRows(
  db: Database,
  features: FeatureSet,
  dialogIds: readonly number[],
): Promise<Map<number, FeatureRow>> {
  const key = featureKey(features);
  const { columns } = features;
  const stored = await readFeatures(db, key, dialogIds);
  const rows = new Map(
    stored.map(({ dialogId, encoded }) => [dialogId, decode(encoded, columns.length)]),
  );
  const missing = dialogIds.filter((id) => !rows.has(id));
  for (const page of chunks(missing, TRANSCRIPTS_AT_ONCE)) {
    const encoded = (await dialogsByRowId(db, page)).map((dialog) => {
      const row = features.extract(dialog);
      rows.set(dialog.rowId, row);
      return { dialogId: dialog.rowId, encoded: encode(row) };
    });
    await insertFeatures(db, { key, columns }, encoded);
  }
  return rows;
}

function encode({ values, tokens = new Uint32Array() }: FeatureRow): Uint8Array {
  const buffer = new ArrayBuffer(values.byteLength + tokens.byteLength);
  new Float32Array(buffer).set(values);
  new Uint32Array(buffer).set(tokens, values.length);
  return new Uint8Array(buffer);
}

function decode(encoded: Uint8Array, columns: number): FeatureRow {
  // Node hands out buffers on 8-byte boundaries, so they can be viewed without a copy.
  const { buffer, byteOffset, length } = encoded;
  return {
    values: new Float32Array(buffer, byteOffset, columns),
    tokens: new Uint32Array(buffer, byteOffset + 4 * columns, length / 4 - columns),
  };
}
