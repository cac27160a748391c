// A HIT has `places` numbered places, and a unique key lets one lease hold each. Ratings are stored
// only for a lease that holds a place, so a dialog cannot get more than its share.

import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import { atomically, type Database } from '../database.ts';

/** Work is handed out to one rater at a time, across processes. Saving answers never waits. */
export function whileHandingOut<Result>(
  db: Database,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  return atomically(db, async (db) => {
    await sql`select pg_advisory_xact_lock(hashtext('dialometer leases'))`.execute(db);
    return work(db);
  });
}

export interface Vacancy {
  readonly hitId: number;
  /** The lease that has to give up its place, if none is unused. */
  readonly overdueLeaseId: number | null;
}

/**
 * A HIT with room and with none of the `barred` dialogs, gold ones aside. Unused places go first,
 * spread over the HITs. After them goes the place of the overdue rater who has been idle longest.
 */
export async function findVacancy(
  db: Database,
  batchId: number,
  barred: readonly number[],
  now: Date,
): Promise<Vacancy | undefined> {
  const allowed = sql`h.batch_id = ${batchId} and h.id not in (
    select hit_id from hit_dialogs where not gold and dialog_id = any(${arrayOf('integer', barred)}))`;
  const { rows } = await sql<Vacancy>`
    (select h.id as hit_id, null::integer as overdue_lease_id
     from hits h,
       lateral (select count(place) as taken from leases where hit_id = h.id) l
     where ${allowed} and taken < h.places
       and (select true from hit_dialogs where hit_id = h.id and not gold limit 1)
     order by taken, h.id limit 1)
    union all
    (select h.id, l.id
     from hits h join leases l on l.hit_id = h.id
     where ${allowed} and l.place is not null and not l.finished and l.expires_at <= ${now}
     order by l.turned_at limit 1)
    order by overdue_lease_id nulls first limit 1`.execute(db);
  return rows[0];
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

export interface NewLease {
  readonly token: string;
  readonly hitId: number;
  readonly raterId: number;
  readonly holder: string;
  readonly submissionId: string | undefined;
  readonly startedAt: Date;
  readonly expiresAt: Date;
}

/** Takes the HIT's lowest unused place. Gold dialogs among `seen` are left out of the work. */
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
  const dialogIds = sql<number[]>`array(
    select dialog_id from hit_dialogs
    where hit_id = ${hitId} and not (gold and dialog_id = any(${arrayOf('integer', seen)}))
    order by position)`;
  await db
    .insertInto('leases')
    .values({ ...lease, place, dialogIds, turnedAt: startedAt })
    .execute();
}
