import type { Selectable } from 'kysely';
import type { Database, Tables } from '../database.ts';

export type Batch = Selectable<Tables['batches']>;

/** Oldest first. */
export function listBatches(db: Database): Promise<Batch[]> {
  return db.selectFrom('batches').selectAll().orderBy('id').execute();
}

export function batchByToken(db: Database, token: string): Promise<Batch | undefined> {
  return db.selectFrom('batches').selectAll().where('token', '=', token).executeTakeFirst();
}
