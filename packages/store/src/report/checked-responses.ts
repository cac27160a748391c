import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { StoredQuestionnaire } from '../questionnaires.ts';
import type { OverrideDecision } from '../tables/validation.ts';

/** One rater's answers about one dialog, and what became of them. */
export interface CheckedResponse {
  readonly assignment: number;
  readonly dialog: string;
  readonly rater: string | null;
  readonly workSeconds: number | null;
  readonly answers: readonly {
    readonly questionId: number;
    /** 0 for the dialog as a whole. */
    readonly turn: number;
    readonly otherDialog: string | null;
    readonly answer: Answer;
  }[];
  /** Why they are excluded. Empty if they are used. */
  readonly reasons: readonly string[];
  readonly override: OverrideDecision | null;
  /** The owner's decision on all of the rater's work, which one on this response outranks. */
  readonly standing: OverrideDecision | null;
}

export type ResponsesOf =
  { readonly dialogId: number } | { readonly rater: string; readonly onlyExcluded?: boolean };

/** In an order that no decision changes. */
export async function checkedResponses(
  db: Database,
  corpusId: number,
  { id: name, questions }: StoredQuestionnaire,
  of: ResponsesOf,
  { offset, count }: { offset: number; count: number },
): Promise<CheckedResponse[]> {
  const chosen =
    'rater' in of
      ? sql`a.rater_id in (select id from raters where external_id = ${of.rater})`
      : sql`dialog_id = ${of.dialogId}`;
  const asked = arrayOf(
    'integer',
    questions.map(({ rowId }) => rowId),
  );
  const { rows } = await sql<CheckedResponse>`
    with page as (
      select assignment_id, dialog_id, a.rater_id, max(r.work_seconds) as work_seconds,
        json_agg(json_build_object(
          'questionId', question_id, 'turn', turn, 'answer', coalesce(to_json(value), to_json(text)),
          'otherDialog', (select external_id from dialogs where id = other_dialog_id)) order by turn) as answers,
        array(
          select reason from verdicts v
          where (v.assignment_id, v.dialog_id) = (r.assignment_id, r.dialog_id) order by rule
        ) as reasons
      from ratings r join assignments a on a.id = assignment_id
      where a.corpus_id = ${corpusId} and question_id = any(${asked}) and ${chosen}
      group by 1, 2, 3)
    select assignment_id as assignment, d.external_id as dialog, raters.external_id as rater,
      work_seconds, answers, reasons, overrides.decision as override, standing.decision as standing
    from page
    join dialogs d on d.id = dialog_id
    left join raters on raters.id = page.rater_id
    left join overrides using (assignment_id, dialog_id)
    left join rater_overrides standing on standing.rater_id = page.rater_id
      and (standing.corpus_id, questionnaire_name) = (${corpusId}, ${name})
    where ${!('rater' in of && of.onlyExcluded)} or cardinality(reasons) > 0 or overrides.decision is not null
    order by assignment_id, dialog_id
    offset ${offset} limit ${count}`.execute(db);
  return rows;
}
