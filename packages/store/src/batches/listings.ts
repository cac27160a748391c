import { type Selectable, sql } from 'kysely';
import { arrayOf, insertRows, unnested } from '../bulk.ts';
import type { Database, Tables } from '../database.ts';

export type StoredListing = Selectable<Tables['listings']> & {
  /** More work may come: a HIT is neither full nor over, or it is a study, which can refill. */
  readonly live: boolean;
  /** Submissions that await review, and bonuses of unknown outcome. */
  readonly undecided: number;
};

export type CreatedListing = StoredListing & { remoteId: string };

export function isCreated(listing: StoredListing): listing is CreatedListing {
  return listing.remoteId !== null;
}

export async function listingsOf(db: Database, batchId: number): Promise<StoredListing[]> {
  const { rows } = await sql<StoredListing>`
    select l.*, hit_id is null or not (ended or seen.placed >= ordered) as live,
      seen.undecided + (
        select count(*) from bonuses b
        join submissions s on (s.batch_id, s.id) = (b.batch_id, b.submission_id)
        where s.listing_key = l.key and b.state = 'sent') as undecided
    from listings l, lateral (
      -- A platform may give a rejected place to someone else.
      select count(*) filter (where status <> 'rejected') as placed,
        count(*) filter (where status = 'submitted') as undecided
      from submissions where listing_key = l.key) seen
    where batch_id = ${batchId}
    order by hit_id`.execute(db);
  return rows;
}

export function insertListings(
  db: Database,
  listings: readonly Pick<StoredListing, 'key' | 'batchId' | 'hitId' | 'ordered'>[],
): Promise<void> {
  const columns = {
    key: 'text',
    batchId: 'integer',
    hitId: 'integer',
    ordered: 'integer',
  } as const;
  return insertRows(db, 'listings', columns, listings);
}

/** Records that the listing may exist from now on. False if its batch has been closed. */
export async function markSent(db: Database, { key, batchId }: StoredListing): Promise<boolean> {
  const { rows } = await sql`
    update listings set sent = true
    where key = ${key}
      and (select state from batches where id = ${batchId} for share) <> 'closed'
    returning key`.execute(db);
  return rows.length > 0;
}

/** Returns the id that counts, which is the first one recorded. */
export async function recordRemoteId(
  db: Database,
  key: string,
  { remoteId, places }: { remoteId: string; places: number },
): Promise<string | undefined> {
  const { rows } = await sql<{ remoteId: string }>`
    update listings set
      remote_id = coalesce(remote_id, ${remoteId}),
      offered = greatest(offered, ${places}),
      ended = false
    where key = ${key}
    returning remote_id`.execute(db);
  return rows[0]?.remoteId;
}

export async function recordOffered(db: Database, key: string, places: number): Promise<void> {
  await sql`
    update listings set offered = greatest(offered, ${places}), ended = false
    where key = ${key}`.execute(db);
}

export async function orderPlaces(
  db: Database,
  orders: readonly { key: string; added: number }[],
): Promise<void> {
  await sql`
    update listings set ordered = ordered + sent.added
    from ${unnested(orders, { key: 'text', added: 'integer' })}
    where listings.key = sent.key`.execute(db);
}

/** Places that the platform has beyond our orders were added there, or since a backup was made. */
export async function recordListingState(
  db: Database,
  key: string,
  state: { places?: number; underpaying?: boolean; bonusSentAt?: Date },
): Promise<void> {
  const { places = 0, underpaying = null, bonusSentAt = null } = state;
  await sql`
    update listings set underpaying = ${underpaying}, bonus_sent_at = ${bonusSentAt},
      ordered = greatest(ordered, ${places}::integer
        - (select count(*) from submissions where listing_key = key and extra_place))
    where key = ${key}`.execute(db);
}

export async function markEnded(db: Database, keys: readonly string[]): Promise<void> {
  await sql`update listings set ended = true where key = any(${arrayOf('text', keys)})`.execute(db);
}

/** Places that the platform added by itself, when we paid for work whose place was gone. */
export async function extraPlacesOf(db: Database, key: string): Promise<number> {
  const { count } = await db
    .selectFrom('submissions')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('listingKey', '=', key)
    .where('extraPlace', '=', true)
    .where('status', '=', 'approved')
    .executeTakeFirstOrThrow();
  return count;
}

/** The ids of other studies on the same service that had some of this batch's dialogs rated. */
export async function overlappingStudies(db: Database, batchId: number): Promise<string[]> {
  const { rows } = await sql<{ remoteId: string }>`
    select distinct l.remote_id
    from hits ours
    join hit_dialogs a on a.hit_id = ours.id and not a.gold
    join hit_dialogs b on b.dialog_id = a.dialog_id
    join hits theirs on theirs.id = b.hit_id and theirs.batch_id <> ours.batch_id
    join listings l on l.batch_id = theirs.batch_id and l.hit_id is null and l.offered > 0
    join batches other on other.id = theirs.batch_id
    where ours.batch_id = ${batchId} and (other.platform, other.endpoint) =
      (select platform, endpoint from batches where id = ${batchId})
    order by 1`.execute(db);
  return rows.map(({ remoteId }) => remoteId);
}
