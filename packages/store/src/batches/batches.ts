import { type Insertable, type Selectable, sql } from 'kysely';
import { type Database, lock, type Tables } from '../database.ts';

export type Batch = Selectable<Tables['batches']>;
type Pay = 'endpoint' | 'currency' | 'rewardCents' | 'placeCents' | 'budgetCents';

/** A check constraint ties these columns together. */
export type PaidBatch = Batch & { [Column in Pay]: NonNullable<Batch[Column]> };

export type NewBatch = Insertable<Tables['batches']>;

export function isPaid(batch: Batch): batch is PaidBatch {
  return batch.currency !== null;
}

function selectBatches(db: Database) {
  return db.selectFrom('batches').selectAll();
}

/** Oldest first. */
export function listBatches(db: Database): Promise<Batch[]> {
  return selectBatches(db).orderBy('id').execute();
}

/** Those published with any version of the questionnaire, oldest first. */
export async function batchIdsOf(db: Database, corpusId: number, questionnaire: string) {
  const batches = await db
    .selectFrom('batches')
    .innerJoin('questionnaires', 'questionnaires.id', 'batches.questionnaireId')
    .select('batches.id')
    .where('batches.corpusId', '=', corpusId)
    .where('questionnaires.name', '=', questionnaire)
    .orderBy('batches.id')
    .execute();
  return batches.map(({ id }) => id);
}

export function batchById(db: Database, id: number): Promise<Batch> {
  return selectBatches(db).where('id', '=', id).executeTakeFirstOrThrow();
}

export function batchByToken(db: Database, token: string): Promise<Batch | undefined> {
  return selectBatches(db).where('token', '=', token).executeTakeFirst();
}

/** Until the transaction ends, no other command can commit this batch to anything. */
export function lockBatch(db: Database, id: number): Promise<Batch> {
  return selectBatches(db).where('id', '=', id).forNoKeyUpdate().executeTakeFirstOrThrow();
}

/** Until the transaction ends, no other command can create a batch. */
export async function lockPublishing(db: Database): Promise<void> {
  await lock(db, 'publishing');
}

export function insertBatch(db: Database, batch: NewBatch): Promise<Batch> {
  return db.insertInto('batches').values(batch).returningAll().executeTakeFirstOrThrow();
}

/** The draws of later rounds are in `rounds` alone. */
export async function setFirstDraw(db: Database, id: number, drawId: number): Promise<void> {
  await sql`update batches set draw_id = coalesce(draw_id, ${drawId}) where id = ${id}`.execute(db);
}

/** A closed batch stays closed. */
export async function setState(db: Database, id: number, state: 'open' | 'closed'): Promise<void> {
  await db
    .updateTable('batches')
    .set({ state })
    .where('id', '=', id)
    .where('state', '<>', 'closed')
    .execute();
}

/**
 * Lets the dialogs of a batch be drawn again, as if it had never been published. That is sound only
 * while nothing rests on its draw: no rating of its dialogs, and no later draw that left them out.
 */
export async function withdrawDraw(db: Database, { corpusId, drawId }: Batch): Promise<void> {
  await sql`
    delete from draws where id = ${drawId}
      and not exists (select from draws where corpus_id = ${corpusId} and id > ${drawId})
      and not exists (
        select from drawn_dialogs join ratings using (dialog_id) where draw_id = ${drawId})
  `.execute(db);
}

/** For a batch whose listing the platform had already, with another link and code. */
export async function setEntry(
  db: Database,
  id: number,
  entry: { token: string; completionCode?: string },
): Promise<void> {
  await db.updateTable('batches').set(entry).where('id', '=', id).execute();
}

/** For HITs that were added, and may be longer than the earlier ones. */
export async function allowTime(
  db: Database,
  id: number,
  { estimatedSeconds, allowedSeconds }: Pick<Batch, 'estimatedSeconds' | 'allowedSeconds'>,
): Promise<void> {
  await sql`
    update batches set estimated_seconds = ${estimatedSeconds},
      allowed_seconds = greatest(allowed_seconds, ${allowedSeconds})
    where id = ${id} and estimated_seconds < ${estimatedSeconds}`.execute(db);
}

export async function setBudget(db: Database, id: number, budgetCents: number): Promise<void> {
  await db.updateTable('batches').set({ budgetCents }).where('id', '=', id).execute();
}

export function costsOf(db: Database, batchId: number) {
  return db
    .selectFrom('batchCosts')
    .select(['spentCents', 'committedCents'])
    .where('batchId', '=', batchId)
    .executeTakeFirstOrThrow();
}
