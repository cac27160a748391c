import { sql } from 'kysely';
import type { Database } from '../database.ts';

import type { TargetKey } from '../target-key.ts';

/** A rater's work on the target question, as of the latest validation. */
export interface RaterRecord {
  readonly rater: string;
  readonly platform: string;
  readonly ratings: number;
  readonly used: number;
  readonly quality: number | null;
  /** The rules that exclude any of their ratings. */
  readonly rules: readonly string[];
}

/** Of everyone or of the named rater, the lowest quality first. */
export async function listRaterRecords(
  db: Database,
  { corpusId, questionId }: TargetKey,
  rater: string | undefined,
  { offset, count }: { offset: number; count: number },
): Promise<RaterRecord[]> {
  const { rows } = await sql<RaterRecord>`
    with page as (
      select run_id, rater_id, external_id as rater, platform, ratings, used, quality
      from rater_qualities join runs on runs.id = run_id join raters on raters.id = rater_id
      where corpus_id = ${corpusId} and question_id = ${questionId}
        and external_id = coalesce(${rater ?? null}, external_id)
      order by quality, used = ratings, rater offset ${offset} limit ${count}
    ), fired as (
      select rater_id, array_agg(distinct rule) as rules
      from verdicts join assignments a on a.id = assignment_id join page using (run_id, rater_id)
      group by 1)
    select rater, platform, ratings, used, quality, coalesce(rules, '{}') as rules
    from page left join fired using (rater_id)
    order by quality, used = ratings, rater`.execute(db);
  return rows;
}
