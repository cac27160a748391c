import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import { type DialogRange, inRange } from './dialog-ranges.ts';

/** Followed by the rater's row id, which says nothing about who they are. */
export const PSEUDONYM = 'pseudonym-';

export interface ExportedRating {
  readonly dialog: string;
  /** Both null for an unknown rater. */
  readonly rater: string | null;
  readonly pseudonym: string | null;
  readonly platform: string | null;
  readonly question: string;
  readonly value: number | null;
  readonly text: string | null;
  readonly workSeconds: number | null;
  readonly key: string;
  readonly platformStatus: string | null;
  readonly approvalRate: number | null;
  readonly approvalCount: number | null;
  /** The rules that exclude it, as of the latest validation. */
  readonly excludedBy: string | null;
}

export async function ratingsIn(
  db: Database,
  range: DialogRange,
  questionIds: readonly number[],
): Promise<ExportedRating[]> {
  const { rows } = await sql<ExportedRating>`
    select d.external_id as dialog, raters.external_id as rater,
      ${PSEUDONYM} || raters.id as pseudonym, raters.platform, q.name as question,
      r.value, r.text, r.work_seconds, a.key, a.platform_status, a.approval_rate, a.approval_count,
      (select string_agg(rule, ' ' order by rule) from verdicts v
        where v.assignment_id = a.id and v.dialog_id = d.id) as excluded_by
    from ratings r
    join dialogs d on d.id = r.dialog_id
    join questions q on q.id = r.question_id
    join assignments a on a.id = r.assignment_id
    left join raters on raters.id = a.rater_id
    where d.corpus_id = ${range.corpusId} and q.id = any(${arrayOf('integer', questionIds)})
      and ${inRange('d.id', range)} and ${inRange('r.dialog_id', range)}
    order by d.id, a.id, q.id`.execute(db);
  return rows;
}
