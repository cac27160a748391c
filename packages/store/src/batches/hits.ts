import { sql } from 'kysely';
import { insertRows, unnested } from '../bulk.ts';
import type { Database } from '../database.ts';

export interface HitDialog {
  readonly dialogId: number;
  /** It is shown beside the first, as side B. */
  readonly otherDialogId?: number | undefined;
  readonly gold: boolean;
  readonly attentionCheck: boolean;
}

/** Returns the ids of the new HITs, in their order. */
export async function insertHits(
  db: Database,
  batchId: number,
  places: number,
  hits: readonly (readonly HitDialog[])[],
  round = 1,
): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    insert into hits (batch_id, places, round)
    select ${batchId}, ${places}, ${round} from generate_series(1, ${hits.length}::integer)
    returning id`.execute(db);
  const ids = rows.map(({ id }) => id).sort((a, b) => a - b);
  await insertRows(
    db,
    'hitDialogs',
    {
      hitId: 'integer',
      position: 'integer',
      dialogId: 'integer',
      otherDialogId: 'integer',
      gold: 'boolean',
      attentionCheck: 'boolean',
    },
    hits.flatMap((dialogs, index) =>
      dialogs.map((dialog, position) => ({ ...dialog, position, hitId: ids[index] })),
    ),
  );
  return ids;
}

/** Counts of dialogs leave out the gold ones. */
export interface HitProgress {
  readonly id: number;
  readonly places: number;
  readonly finished: number;
  /** Its round's time to be rated is over. */
  readonly lapsed: boolean;
  /** For each dialog, how many raters have given it a used rating on the target question. */
  readonly used: number[];
  /** For each dialog, the rule that has excluded its ratings so often that more would go the same way. */
  readonly blockedBy: (string | null)[];
}

export async function progressOfHits(db: Database, batchId: number): Promise<HitProgress[]> {
  const { rows } = await sql<HitProgress>`
    select h.id, h.places, coalesce(rounds.lapsed, false) as lapsed,
      (select count(*) from hit_assignments where hit_id = h.id) as finished,
      array(select used from hit_coverage where hit_id = h.id order by position) as used,
      array(
        select (
          select rule from hit_assignments a join verdicts v using (assignment_id)
          where a.hit_id = h.id and v.dialog_id = d.dialog_id and rule <> 'rejected'
          -- More than the first raters, so replacements too, and more than two careless ones.
          group by rule having count(*) > greatest(b.raters_per_dialog, 2)
          order by count(*) desc, rule limit 1)
        from hit_dialogs d where d.hit_id = h.id and not d.gold order by d.position
      ) as blocked_by
    from hits h
    join batches b on b.id = h.batch_id
    left join rounds on (rounds.batch_id, rounds.number) = (b.id, h.round)
    where h.batch_id = ${batchId}
    order by h.id`.execute(db);
  return rows;
}

/** The same for the same conversations in the same HITs, in whichever database they are. */
export async function digestOfHits(db: Database, batchId: number): Promise<string> {
  const { rows } = await sql<{ digest: string }>`
    select encode(sha256(string_agg(digest, '' order by hit_id, position, d.id <> dialog_id)), 'hex') as digest
    from hits h join hit_dialogs on hit_id = h.id join dialogs d on d.id in (dialog_id, other_dialog_id)
    where h.batch_id = ${batchId}`.execute(db);
  return `${rows[0]?.digest}`;
}

export async function addPlaces(
  db: Database,
  additions: readonly { id: number; added: number }[],
): Promise<void> {
  await sql`
    update hits set places = places + sent.added
    from ${unnested(additions, { id: 'integer', added: 'integer' })}
    where hits.id = sent.id`.execute(db);
}

/** For a HIT that the platform has let more raters do than it had places. */
export async function growPlacesTo(db: Database, hitId: number, places: number): Promise<void> {
  await sql`update hits set places = greatest(places, ${places}) where id = ${hitId}`.execute(db);
}

/** Whether anyone has begun one of the batch's HITs on our page. */
export async function hasVisitors(db: Database, batchId: number): Promise<boolean> {
  const { rows } = await sql`
    select from leases join hits h on h.id = hit_id where h.batch_id = ${batchId} limit 1
  `.execute(db);
  return rows.length > 0;
}

/** A HIT's dialogs in their order. Positions have gaps where the user has deleted a dialog. */
export function itemsOfHit(db: Database, hitId: number) {
  return db
    .selectFrom('hitDialogs')
    .select(['dialogId', 'otherDialogId', 'position', 'attentionCheck'])
    .where('hitId', '=', hitId)
    .orderBy('position')
    .execute();
}
