import { sql } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import type { Database, Tables } from '../database.ts';

type Invitation = Tables['invitations'];

/** A name that the batch has invited before keeps its token. */
export async function addInvitations(
  db: Database,
  batchId: number,
  invited: readonly Omit<Invitation, 'batchId'>[],
): Promise<Invitation[]> {
  const rows = invited.map((invitation) => ({ ...invitation, batchId }));
  const columns = { token: 'text', batchId: 'integer', name: 'text' } as const;
  await insertRows(db, 'invitations', columns, rows, sql`on conflict do nothing`);
  const names = invited.map(({ name }) => name);
  return db
    .selectFrom('invitations')
    .selectAll()
    .where('batchId', '=', batchId)
    .where(sql<boolean>`name = any(${arrayOf('text', names)})`)
    .orderBy('name')
    .execute();
}

export function invitationByToken(db: Database, token: string) {
  return db
    .selectFrom('invitations')
    .innerJoin('batches', 'batches.id', 'invitations.batchId')
    .select(['invitations.name', 'batches.token as batchToken'])
    .where('invitations.token', '=', token)
    .executeTakeFirst();
}
