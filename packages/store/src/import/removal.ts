import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** A whole corpus, or one end user's dialogs in it. */
export interface Doomed {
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

function dialogIds({ corpusId, user }: Doomed) {
  const ofUser = user === undefined ? sql`` : sql`and user_id = ${user}`;
  return sql`(select id from dialogs where corpus_id = ${corpusId} ${ofUser})`;
}

export async function lossesOf(db: Database, doomed: Doomed): Promise<Losses> {
  const counts = await sql<Omit<Losses, 'payments'>>`
    select (select count(*) from ${dialogIds(doomed)} as doomed) as dialogs,
      count(*) as ratings, count(h.hit_id) as collected_ratings
    from ratings left join hit_assignments h using (assignment_id)
    where dialog_id in ${dialogIds(doomed)}`.execute(db);
  const payments = await sql<Losses['payments'][number]>`
    select currency, count(*) as batches, sum(spent_cents) as spent_cents,
      sum(committed_cents - spent_cents) as owed_cents
    from batches join batch_costs on batch_id = id
    where corpus_id = ${doomed.corpusId} and ${doomed.user === undefined}
    group by currency order by currency`.execute(db);
  return { ...(counts.rows[0] as Omit<Losses, 'payments'>), payments: payments.rows };
}

/** The batches in which raters can still be shown these dialogs. */
export async function openBatchesShowing(db: Database, doomed: Doomed): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select id from batches b
    where corpus_id = ${doomed.corpusId} and state <> 'closed' and (
      ${doomed.user === undefined} or exists (
        select from hits h join hit_dialogs on hit_id = h.id
        where h.batch_id = b.id and dialog_id in ${dialogIds(doomed)}))
    order by id`.execute(db);
  return rows.map(({ id }) => id);
}

/** Call it in a transaction that holds the corpus. Whatever hangs on a dialog goes with it. */
export async function remove(db: Database, doomed: Doomed): Promise<void> {
  if (doomed.user !== undefined) await eraseSavedAnswers(db, doomed);
  await sql`delete from transcripts where id in ${dialogIds(doomed)}`.execute(db);
  if (doomed.user === undefined)
    await db.deleteFrom('corpora').where('id', '=', doomed.corpusId).execute();
  // Collected work stays even without ratings, since it is the ground for a payment.
  await sql`
    delete from assignments a
    where corpus_id = ${doomed.corpusId}
      and not exists (select from ratings where assignment_id = a.id)
      and not exists (select from hit_assignments where assignment_id = a.id)`.execute(db);
  // An import must not attach ratings to a rater who is about to go.
  await sql`lock table raters in share row exclusive mode`.execute(db);
  await sql`
    delete from raters r
    where not exists (select from assignments where rater_id = r.id)
      and not exists (select from leases where rater_id = r.id)`.execute(db);
}

/** The rating page keeps a copy of each answer, and a comment may quote the dialog. */
async function eraseSavedAnswers(db: Database, doomed: Doomed): Promise<void> {
  await sql`
    update leases set answered = (
      select jsonb_agg(
        case when (entry ->> 'dialogId')::integer in ${dialogIds(doomed)}
          then entry || '{"ratings": []}' else entry end
        order by position)
      from jsonb_array_elements(answered) with ordinality as entries (entry, position))
    where answered <> '[]' and dialog_ids && array${dialogIds(doomed)}`.execute(db);
}
