import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import { inPeriod } from '../period.ts';
import { type DialogRange, inRange } from './dialog-ranges.ts';

/** Followed by the rater's row id, which says nothing about who they are. */
export const PSEUDONYM = 'pseudonym-';

export interface ExportedRating {
  readonly dialog: string;
  readonly turn: number | null;
  readonly otherDialog: string | null;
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
  /** It is of a shorter text than the dialog has now. */
  readonly outgrown: boolean;
  /** No random draw took its dialog. */
  readonly handPicked: boolean;
}

export async function ratingsIn(
  db: Database,
  range: DialogRange,
  questionIds: readonly number[],
): Promise<ExportedRating[]> {
  const { rows } = await sql<ExportedRating>`
    select d.external_id as dialog, nullif(r.turn, 0) as turn, other.external_id as other_dialog,
      raters.external_id as rater,
      ${PSEUDONYM} || raters.id as pseudonym, raters.platform, q.name as question,
      r.value, r.text, r.work_seconds, a.key, a.platform_status, a.approval_rate, a.approval_count,
      (select string_agg(rule, ' ' order by rule) from verdicts v
        where v.assignment_id = a.id and v.dialog_id = d.id) as excluded_by,
      d.outgrown or (other.id is not null and other.corpus_id is null) as outgrown, not exists (
        select from drawn_dialogs join question_draws draws on draws.id = draw_id
        where dialog_id = d.id and draws.question_id = q.id and purpose = 'random') as hand_picked
    from (
      select id, id as current_id, external_id, false as outgrown from dialogs
      where corpus_id = ${range.corpusId} and ${inRange('id', range)} and ${inPeriod(range.period)}
      union all
      select dialog_id, id, external_id, true from outgrown_dialogs join dialogs using (corpus_id, external_id)
      where corpus_id = ${range.corpusId} and ${inRange('id', range)} and ${inPeriod(range.period)}) as d
    join ratings r on r.dialog_id = d.id
    join questions q on q.id = r.question_id
    join assignments a on a.id = r.assignment_id
    left join dialogs other on other.id = r.other_dialog_id
    left join raters on raters.id = a.rater_id
    where q.id = any(${arrayOf('integer', questionIds)})
    order by d.current_id, d.id, a.id, q.id, r.turn`.execute(db);
  return rows;
}
