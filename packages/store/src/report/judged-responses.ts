import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { StoredQuestionnaire } from '../questionnaires.ts';
import type { OverrideDecision } from '../tables/validation.ts';

/** One rater's answers about one dialog, and what became of them. */
export interface JudgedResponse {
  readonly assignment: number;
  readonly dialog: string;
  readonly rater: string | null;
  readonly workSeconds: number | null;
  readonly answers: readonly { readonly questionId: number; readonly answer: Answer }[];
  /** Why they are excluded. Empty if they are used. */
  readonly reasons: readonly string[];
  readonly override: OverrideDecision | null;
}

/** Of one dialog or of one rater, the excluded ones first. */
export async function judgedResponses(
  db: Database,
  corpusId: number,
  { questions }: StoredQuestionnaire,
  of: { readonly dialogId: number } | { readonly rater: string },
  { offset, count }: { offset: number; count: number },
): Promise<JudgedResponse[]> {
  const chosen =
    'rater' in of
      ? sql`a.rater_id in (select id from raters where external_id = ${of.rater})`
      : sql`dialog_id = ${of.dialogId}`;
  const asked = arrayOf(
    'integer',
    questions.map(({ rowId }) => rowId),
  );
  const { rows } = await sql<JudgedResponse>`
    with page as (
      select assignment_id, dialog_id, a.rater_id, max(r.work_seconds) as work_seconds,
        json_agg(json_build_object(
          'questionId', question_id, 'answer', coalesce(to_json(value), to_json(text)))) as answers,
        array(
          select reason from verdicts v
          where (v.assignment_id, v.dialog_id) = (r.assignment_id, r.dialog_id) order by rule
        ) as reasons
      from ratings r join assignments a on a.id = assignment_id
      where a.corpus_id = ${corpusId} and question_id = any(${asked}) and ${chosen}
      group by 1, 2, 3)
    select assignment_id as assignment, d.external_id as dialog, raters.external_id as rater,
      work_seconds, answers, reasons, decision as override
    from page
    join dialogs d on d.id = dialog_id
    left join raters on raters.id = rater_id
    left join overrides using (assignment_id, dialog_id)
    order by cardinality(reasons) = 0, assignment_id, dialog_id
    offset ${offset} limit ${count}`.execute(db);
  return rows;
}
