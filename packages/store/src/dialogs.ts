import type { Dialog } from '@dialometer/core/dialog';
import { type Selectable, sql } from 'kysely';
import { arrayOf, idsFrom } from './bulk.ts';
import type { Database, Tables } from './database.ts';
import { inPeriod, type Period } from './period.ts';

export interface StoredDialog extends Dialog {
  /** The key that other tables refer to. `id` is the one from the user's log. */
  readonly rowId: number;
  system: string;
}

/** In order of import. Unknown ids are left out. */
export async function dialogsByRowId(
  db: Database,
  rowIds: readonly number[],
): Promise<StoredDialog[]> {
  const rows = await db
    .selectFrom('dialogs')
    .innerJoin('transcripts', 'transcripts.id', 'dialogs.id')
    .select(['dialogs.id', 'externalId', 'system', 'userId', 'meta', 'taskSuccess', 'turns'])
    .select(['startedAt', 'task'])
    .where(sql<boolean>`dialogs.id = any(${arrayOf('integer', rowIds)})`)
    .orderBy('dialogs.id')
    .execute();
  return rows.map((row) => ({ rowId: row.id, ...dialogOf(row) }));
}

export type DialogRow = Pick<
  Selectable<Tables['dialogs']>,
  'externalId' | 'system' | 'userId' | 'startedAt' | 'task' | 'meta' | 'taskSuccess'
> &
  Pick<Dialog, 'turns'>;

export function dialogOf(row: DialogRow): Omit<StoredDialog, 'rowId'> {
  return {
    id: row.externalId,
    system: row.system,
    ...(row.userId !== null && { user: row.userId }),
    ...(row.startedAt !== null && { startedAt: row.startedAt.toISOString() }),
    ...(row.task !== null && { task: row.task }),
    ...(row.meta !== null && { meta: row.meta }),
    ...(row.taskSuccess !== null && { taskSuccess: row.taskSuccess }),
    turns: row.turns,
  };
}

/** In order of import. */
export function dialogRowIds(db: Database, corpusId: number, period?: Period): Promise<number[]> {
  return idsFrom(
    db,
    sql`select id from dialogs where corpus_id = ${corpusId} and ${inPeriod(period)}`,
  );
}

export async function systemNames(db: Database, corpusId: number): Promise<string[]> {
  const rows = await db
    .selectFrom('dialogs')
    .select('system')
    .distinct()
    .where('corpusId', '=', corpusId)
    .execute();
  return rows.map(({ system }) => system);
}
