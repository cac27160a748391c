import { sql } from 'kysely';
import { arrayOf, idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';

/** Whole corpora, or some of their dialogs with the shorter texts that those have had. */
export interface RemovalScope {
  readonly corpusIds: readonly number[];
  readonly dialogIds?: readonly number[] | undefined;
}

export interface Losses {
  readonly dialogs: number;
  readonly ratings: number;
  /** Of the ratings, those that raters gave through a batch. The others were imported. */
  readonly collectedRatings: number;
  /** The batches whose record goes, by currency. Removing one user's dialogs leaves them all. */
  readonly payments: { currency: string; batches: number; spentCents: number; owedCents: number }[];
}

/** Every row of `dialogs` under the corpus and the id of its dialog. */
const VERSIONS = sql`(
  select id, corpus_id, external_id from dialogs where corpus_id is not null
  union all select dialog_id, corpus_id, external_id from outgrown_dialogs)`;

function inCorpora({ corpusIds }: RemovalScope) {
  return sql`corpus_id = any(${arrayOf('integer', corpusIds)})`;
}

function dialogIds(scope: RemovalScope) {
  return scope.dialogIds
    ? sql`(select unnest(${arrayOf('integer', scope.dialogIds)}) as id)`
    : sql`(select id from ${VERSIONS} as versions where ${inCorpora(scope)})`;
}

function keysOf(scope: RemovalScope) {
  return sql`(select corpus_id, external_id from dialogs where id in ${dialogIds(scope)})`;
}

interface Mention {
  /** The one for a stored dialog, and the other for one that an unfinished import has staged. */
  readonly corpusId: number | null;
  readonly importId: number | null;
  /** Of all its versions. */
  readonly rowIds: number[];
  /** As its user. Otherwise the id is somewhere in `meta`, in any meaning. */
  readonly isNamed: boolean;
  readonly meta: Record<string, unknown> | undefined;
}

export async function dialogsMentioning(db: Database, user: string): Promise<Mention[]> {
  const inMeta = sql`strpos(meta::text, ${JSON.stringify(user).slice(1, -1)}) > 0`;
  const { rows } = await sql<Mention>`
    with mentions as (
      select corpus_id, external_id, user_id is not distinct from ${user} as is_named, meta
      from ${VERSIONS} as versions join (select id, user_id, meta from dialogs) as own using (id)
      where user_id = ${user} or ${inMeta}
      union all
      select corpus_id, external_id, true, null from aliases where kind = 'user' and alias = ${user})
    select corpus_id, null as import_id, is_named, meta, array(
      select id from ${VERSIONS} as versions
      where corpus_id = mentions.corpus_id and external_id = mentions.external_id) as row_ids
    from mentions
    union all
    select null, import_id, is_named is true, meta, '{}' from staged_dialogs, lateral (
      select user_id = ${user}
        or aliases @> ${JSON.stringify([{ kind: 'user', alias: user }])}::jsonb as is_named) as named
    where is_named or ${inMeta}`.execute(db);
  return rows;
}

/** The row ids of a system's dialogs, with those of the shorter texts that they have had. */
export function versionsInSystem(db: Database, corpusIds: readonly number[], system: string) {
  return idsFrom(
    db,
    sql`
      select id from ${VERSIONS} as versions join (select id, system from dialogs) as own using (id)
      where ${inCorpora({ corpusIds })} and system = ${system}`,
  );
}

export async function aliasesOf(db: Database, scope: RemovalScope): Promise<string[]> {
  const { rows } = await sql<{ alias: string }>`
    select alias from aliases
    where kind = 'dialog' and (corpus_id, external_id) in ${keysOf(scope)}`.execute(db);
  return rows.map(({ alias }) => alias);
}

export async function lossesOf(db: Database, scope: RemovalScope): Promise<Losses> {
  const counts = await sql<Omit<Losses, 'payments'>>`
    select (select count(corpus_id) from ${keysOf(scope)} as going) as dialogs,
      count(*) as ratings, count(h.hit_id) as collected_ratings
    from ratings left join hit_assignments h using (assignment_id)
    where dialog_id in ${dialogIds(scope)} or other_dialog_id in ${dialogIds(scope)}`.execute(db);
  const payments = await sql<Losses['payments'][number]>`
    select currency, count(*) as batches, sum(spent_cents) as spent_cents,
      sum(committed_cents - spent_cents) as owed_cents
    from batches join batch_costs on batch_id = id
    where ${inCorpora(scope)} and ${!scope.dialogIds}
    group by currency order by currency`.execute(db);
  return { ...(counts.rows[0] as Omit<Losses, 'payments'>), payments: payments.rows };
}

/** The batches in which raters can still be shown these dialogs. */
export async function openBatchesShowing(db: Database, scope: RemovalScope): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select id from batches b
    where ${inCorpora(scope)} and state <> 'closed' and (
      ${!scope.dialogIds} or exists (
        select from hits h join hit_dialogs on hit_id = h.id
        where h.batch_id = b.id
          and (dialog_id in ${dialogIds(scope)} or other_dialog_id in ${dialogIds(scope)})
          -- A daily batch never ends, so there only the HITs count that are still on offer.
          and (schedule ->> 'kind' is distinct from 'daily'
            or places > (select count(*) from hit_assignments where hit_id = h.id))))
    order by id`.execute(db);
  return rows.map(({ id }) => id);
}

/** The killed or running imports that have staged ratings of these dialogs. */
export async function unfinishedImportsRating(
  db: Database,
  scope: RemovalScope,
): Promise<number[]> {
  const { rows } = await sql<{ importId: number }>`
    select distinct import_id from staged_ratings
    where dialog_id in ${dialogIds(scope)} or other_dialog_id in ${dialogIds(scope)}`.execute(db);
  return rows.map(({ importId }) => importId);
}

/** Call it in a transaction that holds the corpus. Whatever hangs on a dialog goes with it. */
export async function deleteDialogs(db: Database, scope: RemovalScope): Promise<void> {
  await eraseCopies(db, scope);
  await sql`delete from transcripts where id in ${dialogIds(scope)}`.execute(db);
  if (!scope.dialogIds) await db.deleteFrom('corpora').where('id', 'in', scope.corpusIds).execute();
  for (const corpusId of scope.corpusIds) await deleteEmptyAssignments(db, corpusId);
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
  await db.deleteFrom('scorings').where('corpusId', 'in', scope.corpusIds).execute();
  for (const table of ['aliases', 'unnamed_dialogs']) {
    await sql`
      delete from ${sql.table(table)} where (corpus_id, external_id) in ${keysOf(scope)}`.execute(
      db,
    );
  }
  // The rating page keeps a copy of each answer, and a comment may quote the dialog.
  await sql`
    update leases set answered = (
      select jsonb_agg(entry || jsonb_build_object('ratings', (
        select coalesce(jsonb_agg(rating), '[]') from jsonb_array_elements(entry -> 'ratings') rating
        where coalesce(rating ->> 'dialogId', entry ->> 'dialogId')::integer not in ${dialogIds(scope)}
      )) order by position)
      from jsonb_array_elements(answered) with ordinality as entries (entry, position))
    where answered <> '[]' and (dialog_ids && array${dialogIds(scope)}
      or hit_id in (select hit_id from hit_dialogs where other_dialog_id in ${dialogIds(scope)}))`.execute(
    db,
  );
}

export function storedErasures(db: Database) {
  return db.selectFrom('erasures').selectAll().execute();
}

export async function insertErasures(db: Database, salt: string, digests: readonly string[]) {
  await sql`
    insert into erasures (digest, salt)
    select distinct digest, ${salt} from unnest(${arrayOf('text', digests)}) as digest
    on conflict (digest) do update set erased_at = now()`.execute(db);
}
