import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import { inPeriod, type Period } from '../period.ts';
import type { TargetKey } from '../target-key.ts';

/** The dialogs that any judge of the question has been shown as examples, as a subquery. */
export function judgeExamples({ corpusId, questionId }: TargetKey) {
  return sql`
    select dialog_id from judge_examples join judged_questions using (judge_id)
    where corpus_id = ${corpusId} and question_id = ${questionId}`;
}

/** Our judges that were asked the question as it is now worded. The last one run comes first. */
export async function judgesOfQuestion(db: Database, { corpusId, questionId }: TargetKey) {
  const { rows } = await sql<{ id: number; model: string; version: number; spent: number }>`
    select id, model, version, spent from judges join judged_questions q on judge_id = id
    where q.corpus_id = ${corpusId} and question_id = ${questionId}
    order by chosen_at desc`.execute(db);
  return rows;
}

export async function importedScoreNames(db: Database, corpusId: number): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select name from outside_scores join dialogs on id = dialog_id where corpus_id = ${corpusId}
    group by name order by count(*) desc, name`.execute(db);
  return rows.map(({ name }) => name);
}

export type ScoreSource =
  { readonly judgeId: number; readonly question: string } | { readonly name: string };

type ScoreRow = readonly [rowId: number, system: string, answer: number, score: number];

/** `score` is the judge's expected answer where it gave probabilities, and otherwise the answer. */
export async function scoresFrom(
  db: Database,
  corpusId: number,
  source: ScoreSource,
  period: Period,
) {
  const scores =
    'name' in source
      ? sql`select dialog_id, value, value as expected from outside_scores where name = ${source.name}`
      : sql`select dialog_id, value, expected from judge_answers
          where judge_id = ${source.judgeId} and question = ${source.question}`;
  const { rows } = await sql<{ scores: ScoreRow[] | null }>`
    select json_agg(json_build_array(id, system, value, expected) order by id) as scores
    from (${scores}) as scores join dialogs on id = dialog_id
    where corpus_id = ${corpusId} and value is not null and ${inPeriod(period)}`.execute(db);
  return (rows[0]?.scores ?? []).map(([rowId, system, answer, score]) => ({
    rowId,
    system,
    answer,
    score,
  }));
}

/** By dialog: the mean number of characters in the assistant's turns, if it has any. */
export async function replyLengths(db: Database, dialogIds: readonly number[]) {
  const { rows } = await sql<{ id: number; length: number }>`
    select id, avg(length(text)) as length
    from transcripts, json_to_recordset(turns) as turn (speaker text, text text)
    where id = any(${arrayOf('integer', dialogIds)}) and speaker = 'system' and text <> ''
    group by id`.execute(db);
  return new Map(rows.map(({ id, length }) => [id, length]));
}

/** By dialog: its id in the log, and our judge's reason. */
export async function reasonsOn(db: Database, source: ScoreSource, dialogIds: readonly number[]) {
  const { judgeId = 0, question = '' } = 'name' in source ? {} : source;
  const { rows } = await sql<{ rowId: number; id: string; reason: string | null }>`
    select id as row_id, external_id as id, reason from dialogs
    left join judge_answers on dialog_id = id and judge_id = ${judgeId} and question = ${question}
    where id = any(${arrayOf('integer', dialogIds)})`.execute(db);
  return new Map(rows.map(({ rowId, ...rest }) => [rowId, rest]));
}
