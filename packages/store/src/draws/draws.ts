import { groupBy, sumOf } from '@dialometer/core/collections';
import { sql } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import { type Database, lock } from '../database.ts';
import type { Draws } from '../tables/generated.ts';
import type { TargetKey } from '../target-key.ts';
import { randomlyDrawn } from './frame.ts';

export type DrawPurpose = Draws['purpose'];

export interface NewDraw {
  readonly corpusId: number;
  readonly questionnaireId: number;
  readonly purpose: DrawPurpose;
  readonly seed?: number;
  readonly frame?: string;
  /** For a round of a batch that stops once it is decided. */
  readonly criticalValue?: number | undefined;
  /** Both are for an import, whose draws are of one question each. */
  readonly importId?: number;
  readonly questionId?: number;
}

/** What a random draw took from some equally likely dialogs of one system, and how many they were. */
export interface DrawnStratum {
  readonly system: string;
  readonly dialogIds: readonly number[];
  readonly available: number;
}

export async function insertDraw(
  db: Database,
  draw: NewDraw,
  dialogs: readonly { readonly dialogId: number; readonly probability?: number }[],
): Promise<number> {
  const { id } = await db
    .insertInto('draws')
    .values(draw)
    .returning('id')
    .executeTakeFirstOrThrow();
  const rows = dialogs.map((dialog) => ({ drawId: id, ...dialog }));
  const columns = { drawId: 'integer', dialogId: 'integer', probability: 'float8' } as const;
  await insertRows(db, 'drawnDialogs', columns, rows);
  return id;
}

export async function insertRandomDraw(
  db: Database,
  draw: Omit<NewDraw, 'purpose'>,
  strata: readonly DrawnStratum[],
): Promise<number> {
  const dialogs = strata.flatMap(({ dialogIds, available }) =>
    dialogIds.map((dialogId) => ({ dialogId, probability: dialogIds.length / available })),
  );
  const drawId = await insertDraw(db, { ...draw, purpose: 'random' }, dialogs);
  await insertRows(
    db,
    'drawStrata',
    { drawId: 'integer', system: 'text', available: 'integer', drawn: 'integer' },
    Array.from(
      groupBy(strata, ({ system }) => system),
      ([system, own]) => ({
        drawId,
        system,
        available: sumOf(own, ({ available }) => available),
        drawn: sumOf(own, ({ dialogIds }) => dialogIds.length),
      }),
    ).filter(({ drawn }) => drawn > 0),
  );
  return drawId;
}

/** Until the transaction ends, others who record a draw from this corpus wait. */
export async function lockDraws(db: Database, corpusId: number): Promise<void> {
  await lock(db, `draws ${corpusId}`);
}

export async function anyRandomlyDrawn(
  db: Database,
  target: TargetKey,
  dialogIds: readonly number[],
): Promise<boolean> {
  const { rows } = await sql`
    ${randomlyDrawn(target)} and dialog_id = any(${arrayOf('integer', dialogIds)})
    limit 1`.execute(db);
  return rows.length > 0;
}
