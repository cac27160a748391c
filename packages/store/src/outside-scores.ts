import { sql } from 'kysely';
import { arrayOf, idsFrom, insertRows, unnested } from './bulk.ts';
import type { Database } from './database.ts';

export interface OutsideScore {
  readonly dialogId: number;
  readonly name: string;
  readonly value: number;
}

/** The value that is stored for each score's dialog and name, in order. */
export async function storedValues(
  db: Database,
  scores: readonly OutsideScore[],
): Promise<(number | null)[]> {
  const keys = scores.map(({ dialogId, name }, position) => ({ dialogId, name, position }));
  const { rows } = await sql<{ value: number | null }>`
    select (select value from outside_scores s where s.dialog_id = sent.dialog_id and s.name = sent.name) as value
    from ${unnested(keys, { dialogId: 'integer', name: 'text', position: 'integer' })}
    order by position`.execute(db);
  return rows.map(({ value }) => value);
}

export function putOutsideScores(db: Database, scores: readonly OutsideScore[]): Promise<void> {
  const columns = { dialogId: 'integer', name: 'text', value: 'float8' } as const;
  const replace = sql`on conflict (dialog_id, name) do update set value = excluded.value`;
  return insertRows(db, 'outsideScores', columns, scores, replace);
}

/** Here and below, the answers of our own judge count as outside scores. */
export function outsideScores(db: Database, dialogIds: readonly number[]) {
  return db
    .selectFrom('dialogScores')
    .selectAll()
    .where(sql<boolean>`dialog_id = any(${arrayOf('integer', dialogIds)})`)
    .execute();
}

/** The corpus's dialogs that have an outside score, rising. */
export function idsWithOutsideScores(db: Database, corpusId: number): Promise<number[]> {
  const scored = sql`
    select distinct id from dialog_scores join dialogs on id = dialog_id
    where corpus_id = ${corpusId}`;
  return idsFrom(db, scored);
}

export async function outsideScoreNames(db: Database, corpusId: number): Promise<string[]> {
  const rows = await db
    .selectFrom('dialogScores')
    .innerJoin('dialogs', 'dialogs.id', 'dialogId')
    .select('name')
    .distinct()
    .where('corpusId', '=', corpusId)
    .execute();
  return rows.map(({ name }) => name).sort();
}
