import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';

export interface AnswerCount {
  readonly questionId: number;
  readonly answer: Answer;
  readonly ratings: number;
}

/** How often each answer was given, among the used ratings. */
export async function answerCounts(db: Database, corpusId: number, questionIds: number[]) {
  const { rows } = await sql<AnswerCount>`
    select question_id, coalesce(to_json(value), to_json(text)) as answer, count(*) as ratings
    from used_ratings join dialogs on id = dialog_id
    where corpus_id = ${corpusId} and question_id = any(${arrayOf('integer', questionIds)})
    group by question_id, value, text`.execute(db);
  return rows;
}
