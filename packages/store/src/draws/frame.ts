import { sql } from 'kysely';
import { idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

export interface SystemDialogs {
  readonly system: string;
  /** Rising. */
  readonly dialogIds: number[];
}

/** The ids of the dialogs that random draws have taken, as a subquery. */
export function randomlyDrawn({ corpusId, questionId }: TargetKey) {
  return sql`
    select dialog_id from drawn_dialogs join question_draws d on d.id = draw_id
    where corpus_id = ${corpusId} and question_id = ${questionId} and purpose = 'random'`;
}

/** What a random draw can choose from. Every system is listed, also one with nothing left. */
export async function undrawnDialogs(db: Database, target: TargetKey): Promise<SystemDialogs[]> {
  const { rows } = await sql<SystemDialogs>`
    select system, coalesce(json_agg(id order by id) filter (where dialog_id is null), '[]') as dialog_ids
    from dialogs left join (${randomlyDrawn(target)}) drawn on dialog_id = id
    where corpus_id = ${target.corpusId}
    group by system order by system collate "C"`.execute(db);
  return rows;
}

/** The corpus's present dialogs as runs of consecutive ids, in the text form of a multirange. */
export async function currentFrame(db: Database, corpusId: number): Promise<string> {
  const { rows } = await sql<{ frame: string }>`
    select range_agg(run)::text as frame from (
      select int4range(min(id), max(id), '[]') as run from (
        select id, id - row_number() over (order by id) as gap
        from dialogs where corpus_id = ${corpusId}
      ) numbered group by gap
    ) runs`.execute(db);
  return rows[0]?.frame ?? '{}';
}

/** Dialogs with imported ratings for the question that no draw of any purpose accounts for. */
export async function importedWithoutDraw(
  db: Database,
  { corpusId, questionId }: TargetKey,
): Promise<Set<number>> {
  const undrawn = sql`
    select dialog_id as id from ratings r
    join assignments a on a.id = r.assignment_id
    join questionnaire_questions q using (questionnaire_id, question_id)
    where a.corpus_id = ${corpusId} and question_id = ${questionId}
      and q.is_target and a.import_id is not null
    except
    select dialog_id from drawn_dialogs join question_draws d on d.id = draw_id
    where corpus_id = ${corpusId} and question_id = ${questionId}`;
  return new Set(await idsFrom(db, undrawn));
}
