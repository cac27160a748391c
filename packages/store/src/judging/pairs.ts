import type { JudgedItem } from '@dialometer/core/judgement';
import { sql } from 'kysely';
import { type Database, onlyRow } from '../database.ts';
import type { Selection } from './judges.ts';

/**
 * As `dialogsToJudge`, with each pair in both orders. A system's first try at a task meets the others'
 * first tries, so the pairs stay the same when more systems come.
 */
export async function pairsToJudge(db: Database, selection: Selection) {
  const { corpusId, questionnaire, sample, after = 0, judgeId = 0 } = selection;
  const pairs = Math.floor(sample / 2);
  const query = sql<{ ids: JudgedItem[]; lastId: number }>`
    with own as (
      select id, external_id, task, row_number() over (partition by task, system order by id) as trial
      from dialogs where corpus_id = ${corpusId}
    ), met as (
      select a.id as a, b.id as b, md5(a.external_id || b.external_id) collate "C" as place
      from own a join own b using (task, trial) where a.id < b.id
    ), wanted as (
      select least(dialog_id, other_dialog_id) as a, greatest(dialog_id, other_dialog_id) as b, '' as place
      from ratings join questions q on q.id = question_id
      where questionnaire_name = ${questionnaire}
        and dialog_id in (select id from own) and other_dialog_id in (select id from own)
      union (select * from met order by place limit ${pairs})
      union (select * from met where b > ${after} order by place limit ${pairs})
    )
    select coalesce(json_agg(array[first, second] order by place, a, b, first), '[]') as ids,
      (select coalesce(max(id), 0) from own) as last_id
    from (select a, b, min(place) as place from wanted group by a, b) as pairs,
      lateral (values (a, b), (b, a)) as orders (first, second)
    where not exists (
      select from judgements
      where dialog_id = first and other_dialog_id = second and judge_id = ${judgeId})`;
  return onlyRow(db, query);
}

/** A pair that was answered in both orders. Outcomes are for the first system: 1 is a win, 0.5 a tie. */
export interface JudgedPair {
  readonly question: string;
  readonly first: string;
  readonly second: string;
  readonly task: number;
  readonly whenFirst: number;
  readonly whenSecond: number;
  /** The mean of people's used preferences. */
  readonly people: number | null;
}

export async function judgedPairs(db: Database, judgeId: number): Promise<JudgedPair[]> {
  const won = (answer: string) =>
    sql`(case ${sql.ref(answer)} when 'a' then 1 when 'b' then 0 else 0.5 end)::float8`;
  const { rows } = await sql<JudgedPair>`
    with answers as materialized (select * from judge_answers where judge_id = ${judgeId})
    select x.question, a.system as first, b.system as second,
      dense_rank() over (order by coalesce(a.task, a.external_id)) as task,
      ${won('x.text')} as when_first, 1 - ${won('y.text')} as when_second, (
        select avg(case when r.dialog_id = a.id then ${won('r.text')} else 1 - ${won('r.text')} end)
        from used_ratings r
        where r.dialog_id in (a.id, b.id) and r.other_dialog_id in (a.id, b.id) and r.question_id = q.id
      ) as people
    from answers x
    join answers y on (y.dialog_id, y.other_dialog_id, y.question) = (x.other_dialog_id, x.dialog_id, x.question)
    join dialogs a on a.id = x.dialog_id
    join dialogs b on b.id = x.other_dialog_id and b.corpus_id = a.corpus_id
    join judges j on j.id = x.judge_id
    join questionnaire_questions using (questionnaire_id)
    join questions q on q.id = question_id and q.name = x.question
    where a.id < b.id and a.system <> b.system
    order by position, a.id, b.id`.execute(db);
  return rows;
}
