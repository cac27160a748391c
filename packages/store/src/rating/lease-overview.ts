import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** Work that cannot be used, because its place went back to the pool first. */
export interface DisplacedWork {
  /** The number that the rater was told to quote. */
  readonly reference: number;
  readonly rater: string;
  readonly submissionId: string | null;
  readonly answered: number;
  readonly dialogs: number;
}

interface LeaseOverview {
  /** Raters at work, within their time. */
  readonly working: number;
  /** Raters past their time, who can finish until someone else takes their place. */
  readonly overdue: number;
  /** These people worked and have no assignment, so the user has to hear of them. */
  readonly displaced: DisplacedWork[];
}

export async function leaseOverview(
  db: Database,
  batchId: number,
  now = new Date(),
): Promise<LeaseOverview> {
  const ofBatch = db
    .selectFrom('leases')
    .innerJoin('hits', 'hits.id', 'leases.hitId')
    .where('batchId', '=', batchId);
  const counts = await ofBatch
    .select(({ fn }) => [
      fn.countAll<number>().filterWhere('expiresAt', '>', now).as('working'),
      fn.countAll<number>().filterWhere('expiresAt', '<=', now).as('overdue'),
    ])
    .where('place', 'is not', null)
    .where('finished', '=', false)
    .executeTakeFirstOrThrow();
  const displaced = await ofBatch
    .innerJoin('raters', 'raters.id', 'leases.raterId')
    .select(['leases.id as reference', 'raters.externalId as rater', 'submissionId'])
    .select(sql<number>`jsonb_array_length(answered)`.as('answered'))
    .select(sql<number>`cardinality(dialog_ids)`.as('dialogs'))
    .where('place', 'is', null)
    .where(sql<boolean>`answered <> '[]'`)
    .orderBy('leases.id')
    .execute();
  return { ...counts, displaced };
}
