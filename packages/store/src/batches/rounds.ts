import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database, Tables } from '../database.ts';
import { withLeaseLock } from '../rating/places.ts';

export type Round = Selectable<Tables['rounds']>;
/** What the look at the end of a round found. */
export type Verdict = NonNullable<Round['verdict']>;

/** Oldest first. */
export function roundsOf(db: Database, batchId: number): Promise<Round[]> {
  return db
    .selectFrom('rounds')
    .selectAll()
    .where('batchId', '=', batchId)
    .orderBy('number')
    .execute();
}

export async function insertRound(db: Database, round: Insertable<Tables['rounds']>) {
  await db.insertInto('rounds').values(round).execute();
}

function updateOf(db: Database, { batchId, number }: Round) {
  return db.updateTable('rounds').where('batchId', '=', batchId).where('number', '=', number);
}

export async function updateRound(db: Database, round: Round, to: Updateable<Tables['rounds']>) {
  await updateOf(db, round).set(to).execute();
}

/** A round is looked at once: of two commands that race, the first one's verdict stands. */
export async function recordLook(
  db: Database,
  round: Round,
  look: { verdict: Verdict; final: boolean },
): Promise<void> {
  await updateOf(db, round).set(look).where('verdict', 'is', null).execute();
}

export async function hasOpenPlaces(db: Database, batchId: number): Promise<boolean> {
  const { rows } = await sql`
    select from hits h where batch_id = ${batchId}
      and places > (select count(*) from hit_assignments where hit_id = h.id)
    limit 1`.execute(db);
  return rows.length > 0;
}

/** Changes whenever dialogs are imported. */
export async function newestDialogId(db: Database): Promise<number | null> {
  const { rows } = await sql<{ id: number | null }>`select max(id) as id from dialogs`.execute(db);
  return rows[0]?.id ?? null;
}

export interface DialogSource {
  readonly corpusId: number;
  readonly systems?: readonly string[] | undefined;
}

function dialogsOf({ corpusId, systems }: DialogSource) {
  return sql`dialogs where corpus_id = ${corpusId}
    ${systems?.length ? sql`and system = any(${arrayOf('text', systems)})` : sql``}`;
}

export async function lastStartBefore(db: Database, source: DialogSource, end: Date) {
  const { rows } = await sql<{ last: Date | null }>`
    select max(started_at) as last from ${dialogsOf(source)} and started_at < ${end}`.execute(db);
  return rows[0]?.last ?? undefined;
}

/**
 * For each span between two `borders` that has dialogs, counted from 0: how many, and how many of
 * them no round of the batch could draw.
 */
export async function countUnreached(
  db: Database,
  batchId: number,
  source: DialogSource,
  borders: readonly Date[],
) {
  const times = borders.map((border) => border.toISOString());
  const { rows } = await sql<{ span: number; dialogs: number; unreached: number }>`
    select width_bucket(started_at, ${arrayOf('text', times)}::timestamptz[]) - 1 as span,
      count(*) as dialogs,
      count(*) filter (where not id <@ (
        select coalesce(range_agg(frame), '{}') from draws join rounds on draw_id = draws.id
        where batch_id = ${batchId})) as unreached
    from ${dialogsOf(source)} and started_at >= ${borders[0]} and started_at < ${borders.at(-1)}
    group by 1 order by 1`.execute(db);
  return rows;
}

/**
 * Takes a round's open places off offer, and gives back the dialogs that nobody rated. It waits for
 * another time while someone is at work on the round.
 */
export function lapseRound(db: Database, round: Round, now: Date): Promise<void> {
  const hits = sql`
    select id from hits where batch_id = ${round.batchId} and round = ${round.number}`;
  return withLeaseLock(db, async (db) => {
    const { rows: begun } = await sql<{ isAtWork: boolean }>`
      select turned_at + (expires_at - started_at) > ${now} as is_at_work from leases
      where hit_id in (${hits}) and place is not null and not finished for update`.execute(db);
    if (begun.some(({ isAtWork }) => isAtWork)) return;
    await sql`
      with unrated as (
        delete from hits h where id in (${hits})
          and not exists (select from hit_assignments where hit_id = h.id)
        returning id)
      delete from drawn_dialogs where draw_id = ${round.drawId} and dialog_id in (
        select unnest(array[dialog_id, other_dialog_id])
        from hit_dialogs join unrated on id = hit_id where not gold)`.execute(db);
    await sql`
      update leases set place = null where hit_id in (${hits}) and not finished
    `.execute(db);
    await sql`
      update hits h set places = (select count(*) from hit_assignments where hit_id = h.id)
      where id in (${hits})`.execute(db);
    await updateRound(db, round, { lapsed: true });
  });
}
