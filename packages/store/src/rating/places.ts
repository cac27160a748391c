// A HIT has `places` numbered places, and a unique key lets one lease hold each. Ratings are stored
// only for a lease that holds a place, so a dialog cannot get more than its share.

import { sql } from 'kysely';
import type { Batch } from '../batches/batches.ts';
import { arrayOf } from '../bulk.ts';
import { atomically, type Database, lock } from '../database.ts';

/** Work is handed out to one rater at a time, across processes. Saving answers never waits. */
export function withLeaseLock<Result>(
  db: Database,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  return atomically(db, async (db) => {
    await lock(db, 'dialometer leases');
    return work(db);
  });
}

export interface Vacancy {
  readonly hitId: number;
  /** The lease that has to give up its place, if none is unused. */
  readonly overdueLeaseId: number | null;
}

/**
 * A HIT with room and with none of the `barred` dialogs, gold ones aside. HITs take turns, which
 * spreads the ratings and keeps the search short. Only when no place is unused does one go from
 * an overdue rater: the one who has been idle longest. A daily batch starts with its newest HITs.
 */
export async function findVacancy(
  db: Database,
  { id: batchId, schedule }: Pick<Batch, 'id' | 'schedule'>,
  barred: readonly number[],
  now: Date,
): Promise<Vacancy | undefined> {
  const suitable = lacksDialogs(barred);
  // `offset 0` keeps the planner from testing every HIT before it sorts them.
  const unused = (among: string) => sql`(
    select h.id as hit_id, null::integer as overdue_lease_id
    from (
      select * from hits where batch_id = ${batchId} ${sql.raw(among)} offset 0) h
    where h.places > (select count(place) from leases where hit_id = h.id) and ${suitable}
    limit 1)`;
  const inTurn = ['>', '<='].map((side) => `and id ${side} (table latest) order by id`);
  const searches = schedule?.kind === 'daily' ? ['order by round desc, id'] : inTurn;
  const { rows } = await sql<Vacancy>`
    with latest as (
      select coalesce((
        select hit_id from leases l
        where (select batch_id from hits where id = l.hit_id) = ${batchId}
        order by id desc limit 1), 0) as hit_id)
    ${sql.join(searches.map(unused), sql` union all `)} union all (
      select h.id, l.id from hits h join leases l on l.hit_id = h.id
      where h.batch_id = ${batchId} and l.place is not null and not l.finished
        and l.expires_at <= ${now} and ${suitable}
      order by l.turned_at limit 1)
    limit 1`.execute(db);
  return rows[0];
}

/** The dialogs, gold ones aside, of every HIT that `findVacancy` could give. It stops at `limit`. */
export async function countOpenDialogs(
  db: Database,
  batchId: number,
  barred: readonly number[],
  now: Date,
  limit: number,
): Promise<number> {
  const { rows } = await sql<{ dialogs: number }>`
    select count(*) as dialogs from (
      select from hits h join hit_dialogs d on d.hit_id = h.id and not d.gold
      where h.batch_id = ${batchId} and ${lacksDialogs(barred)} and h.places > (
        select count(place) from leases where hit_id = h.id and (finished or expires_at > ${now}))
      limit ${limit}) open_dialogs`.execute(db);
  return rows[0]?.dialogs ?? 0;
}

/** A condition on the HIT `h`. */
function lacksDialogs(dialogIds: readonly number[]) {
  return sql`(
    select bool_and(dialog_id <> all(${arrayOf('integer', dialogIds)}))
    from hit_dialogs where hit_id = h.id and not gold)`;
}

/** False if the rater has finished in the meantime, and so keeps the place. */
export async function releaseLease(db: Database, leaseId: number): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('leases')
    .set({ place: null })
    .where('id', '=', leaseId)
    .where('finished', '=', false)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Frees the places of submissions that were returned or timed out. Finished work keeps its place. */
export async function releaseSubmissions(
  db: Database,
  submissionIds: readonly string[],
): Promise<void> {
  await db
    .updateTable('leases')
    .set({ place: null })
    .where(sql<boolean>`submission_id = any(${arrayOf('text', submissionIds)})`)
    .where('finished', '=', false)
    .where('place', 'is not', null)
    .execute();
}

interface NewLease {
  readonly token: string;
  readonly hitId: number;
  readonly raterId: number;
  readonly holder: string;
  readonly submissionId: string | undefined;
  readonly startedAt: Date;
  readonly expiresAt: Date;
}

/** A HIT's dialogs, less the gold ones that the rater has `seen`. */
function dialogsToRate(hitId: number, seen: readonly number[]) {
  return sql<number[]>`array(
    select dialog_id from hit_dialogs
    where hit_id = ${hitId} and not (gold and dialog_id = any(${arrayOf('integer', seen)}))
    order by position)`;
}

export async function countDialogsToRate(db: Database, hitId: number, seen: readonly number[]) {
  const { ids } = await db
    .selectNoFrom(dialogsToRate(hitId, seen).as('ids'))
    .executeTakeFirstOrThrow();
  return ids.length;
}

/** Takes the HIT's lowest unused place. */
export async function insertLease(
  db: Database,
  lease: NewLease,
  seen: readonly number[],
): Promise<void> {
  const { hitId, startedAt } = lease;
  const place = sql<number>`(
    select min(place) from hits, generate_series(1, places) as place
    where id = ${hitId} and place not in (
      select place from leases where hit_id = ${hitId} and place is not null))`;
  const dialogIds = dialogsToRate(hitId, seen);
  await db
    .insertInto('leases')
    .values({ ...lease, place, dialogIds, turnedAt: startedAt })
    .execute();
}
