import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** A whole corpus, or one end user's dialogs in it. */
export interface RemovalScope {
  readonly corpusId: number;
  readonly user?: string | undefined;
}

export interface Losses {
  readonly dialogs: number;
  readonly ratings: number;
  /** Of the ratings, those that raters gave through a batch. The others were imported. */
  readonly collectedRatings: number;
  /** The batches whose record goes, by currency. Removing one user's dialogs leaves them all. */
  readonly payments: { currency: string; batches: number; spentCents: number; owedCents: number }[];
}

function dialogIds({ corpusId, user }: RemovalScope) {
  const ofUser = user === undefined ? sql`` : sql`and user_id = ${user}`;
  return sql`(select id from dialogs where corpus_id = ${corpusId} ${ofUser})`;
}

export async function lossesOf(db: Database, scope: RemovalScope): Promise<Losses> {
  const counts = await sql<Omit<Losses, 'payments'>>`
    select (select count(*) from ${dialogIds(scope)} as going) as dialogs,
      count(*) as ratings, count(h.hit_id) as collected_ratings
    from ratings left join hit_assignments h using (assignment_id)
    where dialog_id in ${dialogIds(scope)}`.execute(db);
  const payments = await sql<Losses['payments'][number]>`
    select currency, count(*) as batches, sum(spent_cents) as spent_cents,
      sum(committed_cents - spent_cents) as owed_cents
    from batches join batch_costs on batch_id = id
    where corpus_id = ${scope.corpusId} and ${scope.user === undefined}
    group by currency order by currency`.execute(db);
  return { ...(counts.rows[0] as Omit<Losses, 'payments'>), payments: payments.rows };
}

/** The batches in which raters can still be shown these dialogs. */
export async function openBatchesShowing(db: Database, scope: RemovalScope): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select id from batches b
    where corpus_id = ${scope.corpusId} and state <> 'closed' and (
      ${scope.user === undefined} or exists (
        select from hits h join hit_dialogs on hit_id = h.id
        where h.batch_id = b.id and dialog_id in ${dialogIds(scope)}))
    order by id`.execute(db);
  return rows.map(({ id }) => id);
}

/** The killed or running imports that have staged the user's dialogs, or ratings of these. */
export async function unfinishedImportsWith(db: Database, scope: RemovalScope): Promise<number[]> {
  const { rows } = await sql<{ importId: number }>`
    select import_id from staged_dialogs where user_id = ${scope.user ?? null}
    union
    select import_id from staged_ratings where dialog_id in ${dialogIds(scope)}`.execute(db);
  return rows.map(({ importId }) => importId);
}

/** Call it in a transaction that holds the corpus. Whatever hangs on a dialog goes with it. */
export async function deleteDialogs(db: Database, scope: RemovalScope): Promise<void> {
  await eraseCopies(db, scope);
  await sql`delete from transcripts where id in ${dialogIds(scope)}`.execute(db);
  if (scope.user === undefined)
    await db.deleteFrom('corpora').where('id', '=', scope.corpusId).execute();
  await deleteEmptyAssignments(db, scope.corpusId);
}

/** After ratings have gone: their assignments, and the raters who have nothing else. */
export async function deleteEmptyAssignments(db: Database, corpusId: number): Promise<void> {
  // Collected work stays even without ratings, since it is the ground for a payment.
  await sql`
    delete from assignments a
    where corpus_id = ${corpusId}
      and not exists (select from ratings where assignment_id = a.id)
      and not exists (select from hit_assignments where assignment_id = a.id)`.execute(db);
  // An import must not attach ratings to a rater who is about to go.
  await sql`lock table raters in share row exclusive mode`.execute(db);
  await sql`
    delete from raters r
    where not exists (select from assignments where rater_id = r.id)
      and not exists (select from leases where rater_id = r.id)`.execute(db);
}

/** What may hold a user's words or ids without hanging on a dialog. */
async function eraseCopies(db: Database, scope: RemovalScope): Promise<void> {
  // Files and folders are often named after a call or a caller.
  await sql`update imports set files = '{}' where finished_at is not null`.execute(db);
  // Slices are named by values of the metadata.
  await db.deleteFrom('scorings').where('corpusId', '=', scope.corpusId).execute();
  // The rating page keeps a copy of each answer, and a comment may quote the dialog.
  await sql`
    update leases set answered = (
      select jsonb_agg(
        case when (entry ->> 'dialogId')::integer in ${dialogIds(scope)}
          then entry || '{"ratings": []}' else entry end
        order by position)
      from jsonb_array_elements(answered) with ordinality as entries (entry, position))
    where answered <> '[]' and dialog_ids && array${dialogIds(scope)}`.execute(db);
}
