import { sql } from 'kysely';
import type { Database, Tables } from '../database.ts';
import type { AnsweredDialog } from '../tables/leases.ts';

export interface Rater {
  readonly platform: Tables['raters']['platform'];
  readonly externalId: string;
}

export interface FinishedWork {
  readonly hitId: number;
  /** Work that arrives again under the same key is stored once. */
  readonly key: string;
  readonly rater: Rater;
  readonly answered: readonly AnsweredDialog[];
  readonly workSeconds: number | undefined;
  readonly submittedAt: Date;
}

/** Stores the rater, the assignment and its ratings. Says whether the work was new. */
export async function recordWork(db: Database, work: FinishedWork): Promise<boolean> {
  const raterId = await ensureRater(db, work.rater);
  const { rows } = await sql<{ isNew: boolean }>`
    select record_work(${work.hitId}, ${work.key}, ${raterId}, ${JSON.stringify(work.answered)},
      ${work.workSeconds ?? null}, ${work.submittedAt}) as is_new`.execute(db);
  return rows[0]?.isNew === true;
}

/** The rater's key. An update that changes nothing makes an existing row come back too. */
export async function ensureRater(db: Database, { platform, externalId }: Rater): Promise<number> {
  const { id } = await db
    .insertInto('raters')
    .values({ platform, externalId })
    .onConflict((conflict) =>
      conflict.columns(['platform', 'externalId']).doUpdateSet({ platform }),
    )
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}
