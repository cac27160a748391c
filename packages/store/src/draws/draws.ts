import { sql } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import type { Database } from '../database.ts';
import { lock } from '../database.ts';
import type { DrawPurpose } from '../tables/draws.ts';
import type { TargetKey } from '../target-key.ts';
import { randomlyDrawn, type SystemDialogs } from './frame.ts';

export interface NewDraw {
  readonly corpusId: number;
  readonly questionnaireId: number;
  readonly purpose: DrawPurpose;
  readonly seed?: number;
  readonly frame?: string;
  /** Both are for an import, whose draws are of one question each. */
  readonly importId?: number;
  readonly questionId?: number;
}

/** The dialogs that a random draw took from one system, and how many it could have taken. */
export interface DrawnStratum extends Omit<SystemDialogs, 'tasks'> {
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
    strata.map((stratum) => ({ ...stratum, drawId, drawn: stratum.dialogIds.length })),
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
