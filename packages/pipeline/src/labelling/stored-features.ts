import { chunks } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import type { FeatureRow, FeatureSet } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { insertFeatures, readFeatures } from '@dialometer/store/labelling/features';

/** Features that are computed once for each dialog and then read from the database. */
export interface FeatureSource {
  readonly key: string;
  /** Empty where the values have no names, as in an embedding. There are no tokens then. */
  readonly columns: readonly string[];
  compute(dialogs: readonly Dialog[]): FeatureRow[] | Promise<FeatureRow[]>;
}

export function sourceOf(features: FeatureSet): FeatureSource {
  return {
    key: `${features.name}@${features.version}`,
    columns: features.columns,
    compute: (dialogs) => dialogs.map((dialog) => features.extract(dialog)),
  };
}

/** Few enough that their text dies young, which is when collecting it is cheap. */
const TRANSCRIPTS_AT_ONCE = 250;

/** By dialog. Rows that the database lacks are computed and stored. */
export async function featureRows(
  db: Database,
  source: FeatureSource,
  dialogIds: readonly number[],
): Promise<Map<number, FeatureRow>> {
  const stored = await readFeatures(db, source.key, dialogIds);
  const rows = new Map(stored.map(({ dialogId, encoded }) => [dialogId, decode(encoded, source)]));
  const missing = dialogIds.filter((id) => !rows.has(id));
  for (const page of chunks(missing, TRANSCRIPTS_AT_ONCE)) {
    const dialogs = await dialogsByRowId(db, page);
    const computed = await source.compute(dialogs);
    const encoded = dialogs.map(({ rowId }, index) => {
      const row = computed[index] as FeatureRow;
      rows.set(rowId, row);
      return { dialogId: rowId, encoded: encode(row) };
    });
    await insertFeatures(db, source, encoded);
  }
  return rows;
}

function encode({ values, tokens = new Uint32Array() }: FeatureRow): Uint8Array {
  const buffer = new ArrayBuffer(values.byteLength + tokens.byteLength);
  new Float32Array(buffer).set(values);
  new Uint32Array(buffer).set(tokens, values.length);
  return new Uint8Array(buffer);
}

function decode(encoded: Uint8Array, { columns }: FeatureSource): FeatureRow {
  // Node hands out buffers on 8-byte boundaries, so they can be viewed without a copy.
  const { buffer, byteOffset, length } = encoded;
  const words = length / 4;
  const count = columns.length || words;
  return {
    values: new Float32Array(buffer, byteOffset, count),
    tokens: new Uint32Array(buffer, byteOffset + 4 * count, words - count),
  };
}
