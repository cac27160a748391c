import type { Database } from '../database.ts';

export async function systemNames(db: Database, corpusId: number): Promise<string[]> {
  const rows = await db
    .selectFrom('dialogs')
    .select('system')
    .distinct()
    .where('corpusId', '=', corpusId)
    .execute();
  return rows.map(({ system }) => system);
}
