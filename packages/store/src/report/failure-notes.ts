// What raters and judges say went wrong.

import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

export interface TickedAnswer {
  readonly dialogId: number;
  readonly questionId: number;
  readonly answer: string;
}

/** The used answers to multiple choices. */
export async function tickedAnswers(db: Database, corpusId: number, questionIds: number[]) {
  const { rows } = await sql<TickedAnswer>`
    select dialog_id, question_id, text as answer from used_ratings join dialogs on id = dialog_id
    where corpus_id = ${corpusId} and question_id = any(${arrayOf('integer', questionIds)})`.execute(
    db,
  );
  return rows;
}

/** The current judge's. */
export async function judgeReasons(db: Database, { corpusId, questionId }: TargetKey) {
  const { rows } = await sql<{ rowId: number; value: number; text: string }>`
    select dialog_id as row_id, value, reason as text
    from judge_answers join judged_questions using (judge_id, question)
    where is_current and corpus_id = ${corpusId} and question_id = ${questionId}
      and value is not null and reason <> '' order by dialog_id`.execute(db);
  return rows;
}
