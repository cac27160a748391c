import { sql } from 'kysely';
import { arrayOf } from './bulk.ts';
import type { Database } from './database.ts';

export interface DialogKey {
  readonly rowId: number;
  /** Other than the id that was asked for, if that is an alias. */
  readonly externalId: string;
  readonly system: string;
  readonly digest: Buffer;
  readonly startedAt: Date | null;
  readonly hasTask: boolean;
  readonly fromFirstRelease: boolean;
}

/** The stored dialogs among these ids from the user's log, or else among their aliases. */
export async function findDialogKeys(
  db: Database,
  corpusId: number,
  ids: readonly string[],
): Promise<Map<string, DialogKey>> {
  const columns = sql`d.id as row_id, external_id, system, digest, started_at,
    task is not null as has_task, from_first_release`;
  // The limit forces one index probe for each id, where a join might scan the corpus every page.
  const { rows } = await sql<DialogKey & { id: string }>`
    select wanted.id, found.*
    from unnest(${arrayOf('text', [...new Set(ids)])}) as wanted (id)
    cross join lateral (
      select ${columns} from dialogs d where corpus_id = ${corpusId} and external_id = wanted.id
      union all
      select ${columns} from aliases join dialogs d using (corpus_id, external_id)
      where corpus_id = ${corpusId} and kind = 'dialog' and alias = wanted.id
      limit 1) as found`.execute(db);
  return new Map(rows.map((row) => [row.id, row]));
}

export async function rowIdOf(db: Database, corpusId: number, id: string) {
  return (await findDialogKeys(db, corpusId, [id])).get(id)?.rowId;
}
