import { sql } from 'kysely';
import type { Database } from '../database.ts';
import type { AnsweredDialog } from '../tables/leases.ts';
import type { Rater } from './finished-work.ts';

export type Lease = NonNullable<Awaited<ReturnType<typeof leaseByToken>>>;

export function leaseByToken(db: Database, token: string) {
  return leases(db).where('leases.token', '=', token).executeTakeFirst();
}

/** Newest first, in every batch of the questionnaire, whatever its version. */
export function leasesOfRater(db: Database, rater: Rater, questionnaireId: number) {
  const versions = sql<number>`(
    select id from questionnaires
    where name = (select name from questionnaires where id = ${questionnaireId}))`;
  return leases(db)
    .where('raters.platform', '=', rater.platform)
    .where('raters.externalId', '=', rater.externalId)
    .where('batches.questionnaireId', 'in', versions)
    .orderBy('leases.id', 'desc')
    .execute();
}

function leases(db: Database) {
  return db
    .selectFrom('leases')
    .innerJoin('hits', 'hits.id', 'leases.hitId')
    .innerJoin('batches', 'batches.id', 'hits.batchId')
    .innerJoin('raters', 'raters.id', 'leases.raterId')
    .select(['leases.id', 'leases.token', 'hitId', 'batchId', 'batches.token as batchToken'])
    .select(['raters.externalId as rater', 'holder', 'submissionId'])
    .select(['place', 'dialogIds', 'expiresAt', 'finished'])
    .select(
      sql<boolean>`(select bool_and(other_dialog_id is not null or gold) from hit_dialogs where hit_id = hits.id)`.as(
        'hasOnlyPairs',
      ),
    )
    .select(sql<number>`jsonb_array_length(answered)`.as('answered'));
}

export async function savedAnswers(db: Database, token: string, step: number) {
  const lease = await db
    .selectFrom('leases')
    .select('answered')
    .where('token', '=', token)
    .executeTakeFirst();
  return lease?.answered[step];
}

/**
 * Saves the next step or changes an earlier one, and with the last step stores the finished work.
 * Says whether the lease now holds these answers.
 */
export async function saveAnswers(
  db: Database,
  token: string,
  step: number,
  answers: AnsweredDialog,
  now: Date,
): Promise<boolean> {
  const { rows } = await sql<{ saved: boolean }>`
    select save_answers(${token}, ${step}, ${JSON.stringify(answers)}, ${now}) as saved`.execute(
    db,
  );
  return rows[0]?.saved === true;
}
