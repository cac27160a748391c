import type { Answer } from '@dialometer/core/questionnaire';
import type { Assignment, Response } from '@dialometer/core/response';
import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { StoredQuestionnaire } from '../questionnaires.ts';

type RatingTuple = [
  assignment: number,
  dialog: number,
  question: number,
  answer: Answer,
  workSeconds: number | null,
  turn: number,
  otherDialog: number | null,
];

interface OpenResponse extends Response {
  answers: Map<string, Answer>;
  turnAnswers?: Map<string, Map<number, Answer>>;
  otherDialog?: number;
  workSeconds?: number;
}

interface AssignmentRow {
  id: number;
  rejected: boolean | null;
  approvalRate: number | null;
  approvalCount: number | null;
  invalidAnswers: number | null;
  missingAnswers: number | null;
  checksShown: number | null;
  checksFailed: number | null;
}

/** All ratings of the corpus for the questionnaire's questions, in order of arrival. */
export async function responsesTo(
  db: Database,
  corpusId: number,
  { questions }: StoredQuestionnaire,
): Promise<Response[]> {
  const nameOf = new Map(questions.map(({ rowId, id }) => [rowId, id]));
  const ratings = await ratingTuples(db, corpusId, [...nameOf.keys()]);
  // Second, so that the assignment of every rating above is there.
  const assignments = await assignmentsOf(db, corpusId);

  const responses: OpenResponse[] = [];
  for (const [assignmentId, dialog, question, answer, workSeconds, turn, other] of ratings) {
    const assignment = assignments.get(assignmentId);
    if (!assignment) continue;
    let response = responses.at(-1);
    if (response?.assignment !== assignment || response.dialog !== dialog) {
      response = { assignment, dialog, answers: new Map(), workSeconds: undefined };
      responses.push(response);
    }
    const name = nameOf.get(question) as string;
    if (other !== null) response.otherDialog = other;
    if (turn === 0) response.answers.set(name, answer);
    else {
      response.turnAnswers ??= new Map();
      const byTurn = response.turnAnswers.get(name) ?? new Map();
      response.turnAnswers.set(name, byTurn.set(turn, answer));
    }
    // A file may give a time for each question, and then the dialog took at least the longest.
    if (workSeconds !== null)
      response.workSeconds = Math.max(workSeconds, response.workSeconds ?? 0);
  }
  return responses;
}

/** One JSON value comes several times as fast as a row for each rating. */
async function ratingTuples(db: Database, corpusId: number, questionIds: number[]) {
  const { rows } = await sql<{ tuples: string | null }>`
    select json_agg(json_build_array(
      assignment_id, dialog_id, question_id, coalesce(to_json(value), to_json(text)),
      -- A file's time for one turn does not say how long its dialog took.
      case when turn = 0 or import_id is null then work_seconds end, turn, other_dialog_id
    ))::text as tuples
    from ratings join dialogs on dialogs.id = dialog_id
    where corpus_id = ${corpusId} and question_id = any(${arrayOf('integer', questionIds)})`.execute(
    db,
  );
  const tuples: RatingTuple[] = JSON.parse(rows[0]?.tuples ?? '[]');
  // By assignment, dialog, question and turn.
  return tuples.sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[5] - b[5]);
}

async function assignmentsOf(db: Database, corpusId: number): Promise<Map<number, Assignment>> {
  const { rows } = await sql<{ ids: number[] | null; raters: (number | null)[] }>`
    select array_to_json(array_agg(id)) as ids, array_to_json(array_agg(rater_id)) as raters
    from assignments where corpus_id = ${corpusId}`.execute(db);
  const records = await recordsOf(db, corpusId);
  const assignments = new Map<number, Assignment>();
  rows[0]?.ids?.forEach((id, at) => {
    assignments.set(id, { id, rater: rows[0]?.raters[at] ?? undefined, ...records.get(id) });
  });
  return assignments;
}

/** The evidence of the assignments that have any. Most imported ones have none. */
async function recordsOf(db: Database, corpusId: number) {
  const { rows } = await sql<AssignmentRow>`
    select id, platform_status = 'rejected' as rejected, approval_rate, approval_count,
      invalid_answers, checks_shown, checks_failed,
      case when shown_dialog_ids is not null then (
        select count(*)::integer
        from dialogs, questionnaire_questions asked join questions on questions.id = question_id
        where dialogs.id = any(shown_dialog_ids)
          and asked.questionnaire_id = assignments.questionnaire_id
          and wording ->> 'type' not in ('text', 'preference') and wording ->> 'about' is null
          and not exists (
            select from ratings
            where (assignment_id, dialog_id, question_id) = (assignments.id, dialogs.id, questions.id))
      ) end as missing_answers
    from assignments
    where corpus_id = ${corpusId} and (platform_status = 'rejected' or approval_rate is not null
      or shown_dialog_ids is not null or checks_failed is not null)`.execute(db);
  return new Map(rows.map((row) => [row.id, recordOf(row)]));
}

function recordOf(row: AssignmentRow): Partial<Assignment> {
  const { approvalRate: rate, missingAnswers: missing, checksFailed: failed } = row;
  return {
    rejected: row.rejected ?? false,
    ...(rate !== null && { approval: { rate, decided: row.approvalCount ?? undefined } }),
    ...(missing !== null && { form: { missing, invalid: row.invalidAnswers ?? 0 } }),
    ...(failed !== null && { checks: { shown: row.checksShown ?? failed, failed } }),
  };
}
