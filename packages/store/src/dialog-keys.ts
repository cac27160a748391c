import { sql } from 'kysely';
import { arrayOf } from './bulk.ts';
import type { Database } from './database.ts';

interface DialogKey {
  readonly rowId: number;
  readonly digest: Buffer;
}

/** The stored dialogs among these ids from the user's log. */
export async function findDialogKeys(
  db: Database,
  corpusId: number,
  ids: readonly string[],
): Promise<Map<string, DialogKey>> {
  // The limit forces one index probe for each id, where a join might scan the corpus every page.
  const { rows } = await sql<DialogKey & { id: string }>`
    select wanted.id, found.id as row_id, found.digest
    from unnest(${arrayOf('text', [...new Set(ids)])}) as wanted (id)
    cross join lateral (
      select id, digest from dialogs
      where corpus_id = ${corpusId} and external_id = wanted.id limit 1) as found`.execute(db);
  return new Map(rows.map((row) => [row.id, row]));
}

export async function rowIdOf(db: Database, corpusId: number, id: string) {
  return (await findDialogKeys(db, corpusId, [id])).get(id)?.rowId;
}
