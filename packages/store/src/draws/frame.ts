import { sql } from 'kysely';
import { idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

export interface SystemDialogs {
  readonly system: string;
  /** Rising. */
  readonly dialogIds: number[];
  readonly tasks: (string | null)[];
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
    select system, coalesce(json_agg(id order by id) filter (where dialog_id is null), '[]') as dialog_ids,
      coalesce(json_agg(task order by id) filter (where dialog_id is null), '[]') as tasks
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

/** The dialogs that an unfinished import rates on the question at this place, counted from 1. */
export function stagedForQuestion(
  db: Database,
  importId: number,
  place: number,
): Promise<number[]> {
  return idsFrom(
    db,
    sql`select distinct dialog_id as id from staged_ratings
      where import_id = ${importId} and question = ${place}`,
  );
}
