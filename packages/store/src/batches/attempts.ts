import type { PayDecision, SubmissionStatus } from '@dialometer/core/submission';
import { type Selectable, sql } from 'kysely';
import { insertRows, unnested } from '../bulk.ts';
import type { Database, Tables } from '../database.ts';
import type { Batch } from './batches.ts';
import type { StoredListing } from './listings.ts';

export type StoredSubmission = Omit<Selectable<Tables['submissions']>, 'batchId'>;

export interface AttemptWork {
  /** False once the user has removed every dialog of its HIT, and the ratings with them. */
  readonly intact: boolean;
  /** The dialogs that it rates, and those of them whose ratings are used. */
  readonly dialogs: number;
  readonly usedDialogs: number;
  readonly seconds: number | null;
  readonly checksFailed: number;
}

/** One rater's go at a HIT, as the platform and we each know it. Either side can be missing. */
export interface Attempt {
  readonly rater: string;
  readonly submission: StoredSubmission | null;
  readonly work: AttemptWork | null;
}

export async function attemptsOf(db: Database, { id, platform }: Batch): Promise<Attempt[]> {
  const { rows } = await sql<Attempt>`
    with work as (
      select a.key, r.external_id as rater, json_build_object(
        'intact', exists (select from hit_dialogs where hit_id = h.id),
        'seconds', a.work_seconds, 'checksFailed', coalesce(a.checks_failed, 0),
        'dialogs', (select count(distinct dialog_id) from ratings where assignment_id = a.id),
        'usedDialogs',
          (select count(distinct dialog_id) from used_ratings where assignment_id = a.id)) as work
      from hits h
      join hit_assignments ha on ha.hit_id = h.id
      join assignments a on a.id = ha.assignment_id
      left join raters r on r.id = a.rater_id
      where h.batch_id = ${id}
    ), seen as (
      select ${`${platform}:`} || id as key, rater, json_build_object(
        'id', id, 'listingKey', listing_key, 'rater', rater, 'status', status,
        'returnRequested', return_requested, 'seconds', seconds, 'decision', decision,
        'code', code, 'extraPlace', extra_place) as submission
      from submissions where batch_id = ${id}
    )
    select coalesce(seen.rater, work.rater, key) as rater, submission, work
    from work full join seen using (key)
    order by 1, key`.execute(db);
  return rows;
}

interface SeenSubmission {
  readonly id: string;
  readonly rater: string;
  readonly status: SubmissionStatus;
  readonly returnRequested: boolean;
  readonly seconds: number | null;
  readonly code?: string | null;
}

/** Stores what the platform says, and passes it on to the assignments and their ratings. */
export async function recordSubmissions(
  db: Database,
  { batchId, key: listingKey }: StoredListing,
  submissions: readonly SeenSubmission[],
): Promise<void> {
  await insertRows(
    db,
    'submissions',
    {
      batchId: 'integer',
      listingKey: 'text',
      id: 'text',
      rater: 'text',
      status: 'text',
      returnRequested: 'boolean',
      seconds: 'float8',
      code: 'text',
    },
    submissions.map((submission) => ({ ...submission, batchId, listingKey })),
    // Pay is never taken back, so a slower command's older view must not undo an approval.
    sql`on conflict (batch_id, id) do update set
      rater = excluded.rater, status = excluded.status,
      return_requested = excluded.return_requested, seconds = excluded.seconds,
      code = excluded.code
      where submissions.status <> 'approved'`,
  );
  await sql`
    update assignments a set platform_status = s.status
    from submitted_assignments s
    where s.listing_key = ${listingKey} and s.status in ('submitted', 'approved', 'rejected')
      and a.id = s.assignment_id and a.platform_status is distinct from s.status`.execute(db);
  // A rater who returns their work takes their answers back, unless they are paid after all.
  await moveRatings(db, listingKey, 'returned', 'ratings', 'withdrawn_ratings');
  await moveRatings(db, listingKey, 'approved', 'withdrawn_ratings', 'ratings');
}

async function moveRatings(
  db: Database,
  listingKey: string,
  status: SubmissionStatus,
  from: string,
  to: string,
): Promise<void> {
  await sql`
    with moved as (
      delete from ${sql.table(from)} where assignment_id in (
        select assignment_id from submitted_assignments
        where listing_key = ${listingKey} and status = ${status})
      returning *)
    insert into ${sql.table(to)} select * from moved on conflict do nothing`.execute(db);
}

export async function recordDecisions(
  db: Database,
  batchId: number,
  decisions: readonly { id: string; decision: PayDecision | null; extraPlace: boolean }[],
): Promise<void> {
  const rows = decisions.map((row) => ({
    ...row,
    decision: row.decision && JSON.stringify(row.decision),
  }));
  await sql`
    update submissions s set decision = sent.decision, extra_place = sent.extra_place
    from ${unnested(rows, { id: 'text', decision: 'jsonb', extraPlace: 'boolean' })}
    where s.batch_id = ${batchId} and s.id = sent.id`.execute(db);
}
