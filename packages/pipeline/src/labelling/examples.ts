import { chunks, groupBy } from '@dialometer/core/collections';
import type { Example, FeatureSet } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { dialogFacts, outsideScores } from '@dialometer/store/labelling/examples';
import { featureRows } from './stored-features.ts';

/** What goes into an example. */
export interface Recipe {
  readonly features: FeatureSet;
  /** The imported scores to add, in this order. */
  readonly scoreNames?: readonly string[];
}

export interface StoredExample extends Example {
  readonly dialogId: number;
}

const EXAMPLES_AT_ONCE = 2000;

/** In the order of `dialogIds`, less any dialog that has been removed meanwhile. */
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

async function loadPage(db: Database, recipe: Recipe, dialogIds: number[]) {
  const [facts, scoresOf, rows] = await Promise.all([
    dialogFacts(db, dialogIds),
    scoreLookup(db, recipe.scoreNames ?? [], dialogIds),
    featureRows(db, recipe.features, dialogIds),
  ]);
  const factsById = new Map(facts.map((fact) => [fact.id, fact]));
  return dialogIds.flatMap((dialogId): StoredExample | [] => {
    const [fact, row] = [factsById.get(dialogId), rows.get(dialogId)];
    if (!fact || !row) return [];
    return {
      dialogId,
      values: row.values,
      tokens: row.tokens,
      system: fact.system,
      user: fact.userId ?? undefined,
      scores: scoresOf?.(dialogId),
    };
  });
}

async function scoreLookup(db: Database, names: readonly string[], dialogIds: number[]) {
  if (names.length === 0) return undefined;
  const byDialog = groupBy(await outsideScores(db, dialogIds), ({ dialogId }) => dialogId);
  return (dialogId: number) =>
    Float32Array.from(
      names,
      (name) => byDialog.get(dialogId)?.find((score) => score.name === name)?.value ?? Number.NaN,
    );
}
