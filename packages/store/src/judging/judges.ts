import type { Outcome } from '@dialometer/core/judgement';
import type { Answer } from '@dialometer/core/questionnaire';
import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import { atomically, type Database, lock, onlyRow, type Tables } from '../database.ts';
import { inPeriod, type Period } from '../period.ts';
import type { RunScope } from '../runs.ts';

export type Judge = Selectable<Tables['judges']>;
export type NewJudge = Omit<Insertable<Tables['judges']>, 'version'>;

export interface JudgeExample {
  readonly dialogId: number;
  /** By the question's id. */
  readonly answers: Readonly<Record<string, Answer>>;
}

export function judgeById(db: Database, id: number): Promise<Judge | undefined> {
  return db.selectFrom('judges').selectAll().where('id', '=', id).executeTakeFirst();
}

/** Of any version of the questionnaire. The one that was run last comes first. */
export function judgesOf(db: Database, corpusId: number, questionnaire: string): Promise<Judge[]> {
  return db
    .selectFrom('judges')
    .innerJoin('questionnaires', 'questionnaires.id', 'questionnaireId')
    .selectAll('judges')
    .where('corpusId', '=', corpusId)
    .where('name', '=', questionnaire)
    .orderBy('chosenAt', 'desc')
    .execute();
}

/** Makes it the current one, on these terms. A known version keeps its examples and its spending. */
export function chooseJudge(db: Database, judge: NewJudge, examples: readonly JudgeExample[]) {
  return atomically(db, async (db): Promise<Judge> => {
    await lock(db, 'judging');
    const known = await db
      .updateTable('judges')
      .set({ ...judge, chosenAt: sql`clock_timestamp()` })
      .where('corpusId', '=', judge.corpusId)
      .where('digest', '=', judge.digest)
      .returningAll()
      .executeTakeFirst();
    if (known) return known;
    const version = sql<number>`(select count(*) + 1 from judges where corpus_id = ${judge.corpusId})`;
    const added = await db
      .insertInto('judges')
      .values({ ...judge, version })
      .returningAll()
      .executeTakeFirstOrThrow();
    await insertRows(
      db,
      'judgeExamples',
      { judgeId: 'integer', dialogId: 'integer', answers: 'jsonb' },
      examples.map(({ dialogId, answers }) => ({
        judgeId: added.id,
        dialogId,
        answers: JSON.stringify(answers),
      })),
    );
    return added;
  });
}

export async function updateJudge(db: Database, id: number, values: Updateable<Tables['judges']>) {
  await db.updateTable('judges').set(values).where('id', '=', id).execute();
}

export async function examplesOf(db: Database, judgeId: number): Promise<JudgeExample[]> {
  const { rows } = await sql<JudgeExample>`
    select dialog_id, answers from judge_examples where judge_id = ${judgeId} order by 1`.execute(
    db,
  );
  return rows;
}

/** People's answers on those of these dialogs that have any. */
export async function ratedExamples(db: Database, scope: RunScope, ids: readonly string[]) {
  const { rows } = await sql<JudgeExample & { id: string }>`
    select external_id as id, dialog_id,
      jsonb_object_agg(q.name, coalesce(to_jsonb(value), to_jsonb(text))) as answers
    from human_labels
    join dialogs d on d.id = dialog_id
    join questions q on q.id = question_id
    join questionnaire_questions using (question_id)
    where corpus_id = ${scope.corpus.id} and questionnaire_id = ${scope.questionnaire.rowId}
      and external_id = any(${arrayOf('text', ids)})
    group by 1, 2 order by 2`.execute(db);
  return rows;
}

export interface Selection {
  readonly corpusId: number;
  readonly questionnaire: string;
  readonly sample: number;
  /** Also draws a sample of the dialogs that came after this one. */
  readonly after?: number;
  /** Leaves out what it has been asked about. */
  readonly judgeId?: number | undefined;
  readonly examples?: readonly number[];
}

/**
 * The rated dialogs, and then the sample. A hash of the id orders each, so every judge draws the
 * same dialogs, a larger sample holds a smaller, and a run that stops early has a random part.
 */
export async function dialogsToJudge(db: Database, selection: Selection) {
  const { corpusId, questionnaire, sample, after = 0, judgeId = 0, examples = [] } = selection;
  const query = sql<{ ids: number[]; lastId: number }>`
    with own as (select id, md5(external_id) collate "C" as place from dialogs where corpus_id = ${corpusId}),
    asked as (select id from questions where questionnaire_name = ${questionnaire}),
    rated as (
      select dialog_id from ratings where question_id in (select id from asked)
      union select dialog_id from human_labels where question_id in (select id from asked)
    ), wanted as (
      select * from own where id in (select dialog_id from rated)
      union (select * from own order by place limit ${sample})
      union (select * from own where id > ${after} order by place limit ${sample})
    )
    select coalesce(json_agg(id order by dialog_id is null, place), '[]') as ids,
      (select coalesce(max(id), 0) from own) as last_id
    from wanted left join rated on dialog_id = id
    where id <> all(${arrayOf('integer', examples)})
      and not exists (select from judgements where dialog_id = id and judge_id = ${judgeId})`;
  return onlyRow(db, query);
}

export type SystemOutcomes = { readonly system: string } & Readonly<Record<Outcome, number>>;

export async function outcomesBySystem(
  db: Database,
  judgeId: number,
  period?: Period,
): Promise<SystemOutcomes[]> {
  const countOf = (outcome: Outcome) =>
    sql`count(*) filter (where outcome = ${outcome}) as ${sql.ref(outcome)}`;
  const { rows } = await sql<SystemOutcomes>`
    select system, ${countOf('answered')}, ${countOf('refused')}, ${countOf('overlong')}, ${countOf('invalid')}
    from judgements join dialogs on id = dialog_id
    where judge_id = ${judgeId} and corpus_id is not null and ${inPeriod(period)}
    group by system order by system collate "C"`.execute(db);
  return rows;
}

export async function tokensOf(db: Database, judgeId: number) {
  const query = sql<{ input: number; output: number }>`
    select coalesce(sum(input_tokens), 0) as input, coalesce(sum(output_tokens), 0) as output
    from judgements where judge_id = ${judgeId}`;
  return onlyRow(db, query);
}

/** Changes when another judge of the corpus is chosen, or one answers. */
export function judgingFingerprint(db: Database, corpusId: number) {
  const query = sql`
    select max(chosen_at) as chosen_at, count(judge_id) as judgements
    from judges left join judgements on judge_id = id where corpus_id = ${corpusId}`;
  return onlyRow(db, query);
}
