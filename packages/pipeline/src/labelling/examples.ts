import { chunks, groupBy } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import type { Example, FeatureRow, FeatureSet } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import {
  insertFeatures,
  readFeatures,
  recordFeatureSet,
} from '@dialometer/store/labelling/features';
import { outsideScores } from '@dialometer/store/outside-scores';

/** What goes into an example. */
export interface Recipe {
  readonly features: FeatureSet;
  /** The imported scores to add, in this order. */
  readonly scoreNames?: readonly string[];
}

export interface StoredExample extends Example {
  readonly dialogId: number;
  readonly task?: string;
}

const EXAMPLES_AT_ONCE = 2000;

/** In the order of `dialogIds`, less any that has been removed. Missing features get stored. */
export async function loadExamples(
  db: Database,
  recipe: Recipe,
  dialogIds: readonly number[],
): Promise<StoredExample[]> {
  const pages = [];
  for (const page of chunks(dialogIds, EXAMPLES_AT_ONCE))
    pages.push(await loadPage(db, recipe, page));
  return pages.flat();
}

async function loadPage(db: Database, { features, scoreNames = [] }: Recipe, dialogIds: number[]) {
  const stored = await readFeatures(db, featureKey(features), dialogIds);
  const lacking = stored.filter(({ encoded }) => !encoded).map(({ id }) => id);
  const computed = await computeFeatures(db, features, lacking);
  const scoresOf = await scoreLookup(db, scoreNames, dialogIds);

  const examples = new Map<number, StoredExample>();
  for (const { id: dialogId, system, user, task, encoded } of stored) {
    const row = encoded ? decodeRow(encoded, features.columns.length) : computed.get(dialogId);
    if (!row) continue;
    const { values, tokens } = row;
    examples.set(dialogId, {
      dialogId,
      values,
      tokens,
      system,
      user: user ?? undefined,
      task: task ?? undefined,
      scores: scoresOf?.(dialogId),
    });
  }
  return dialogIds.map((id) => examples.get(id)).filter((example) => example !== undefined);
}

async function scoreLookup(db: Database, names: readonly string[], dialogIds: number[]) {
  if (names.length === 0) return undefined;
  const byDialog = groupBy(await outsideScores(db, dialogIds), ({ dialogId }) => dialogId);
  return (dialogId: number) => {
    const own = byDialog.get(dialogId);
    const named = (name: string) => own?.find((score) => score.name === name)?.value;
    return own && Float32Array.from(names, (name) => named(name) ?? Number.NaN);
  };
}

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
  await recordFeatureSet(db, featureKey(features), features.columns);
  await insertFeatures(db, featureKey(features), encoded);
  return rows;
}

/** For an import: gives a dialog's features in the form in which they are staged with it. */
export async function featureEncoder(db: Database, features: FeatureSet) {
  const featureSet = featureKey(features);
  await recordFeatureSet(db, featureSet, features.columns);
  return (dialog: Dialog) => ({ featureSet, encodedFeatures: encodeRow(features.extract(dialog)) });
}

function encodeRow({ values, tokens = new Uint32Array() }: FeatureRow): Uint8Array {
  const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
    new Uint8Array(buffer, byteOffset, byteLength);
  return Buffer.concat([bytesOf(values), bytesOf(tokens)]);
}

function decodeRow(encoded: Uint8Array, columns: number): FeatureRow {
  // Node hands out buffers on 8-byte boundaries, so they can be viewed without a copy.
  const { buffer, byteOffset, length } = encoded;
  return {
    values: new Float32Array(buffer, byteOffset, columns),
    tokens: new Uint32Array(buffer, byteOffset + 4 * columns, length / 4 - columns),
  };
}
