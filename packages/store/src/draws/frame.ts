import { sql } from 'kysely';
import { arrayOf, idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';
import { inPeriod, type Period } from '../period.ts';
import type { TargetKey } from '../target-key.ts';

/** In order of their ids. */
export interface SystemDialogs {
  readonly system: string;
  readonly dialogs: {
    readonly id: number;
    readonly task: string | null;
    readonly isDrawn: boolean;
  }[];
}

/** The ids of the dialogs that random draws have taken, as a subquery. */
export function randomlyDrawn({ corpusId, questionId }: TargetKey) {
  return sql`
    select dialog_id from drawn_dialogs join question_draws d on d.id = draw_id
    where corpus_id = ${corpusId} and question_id = ${questionId} and purpose = 'random'`;
}

/** What a random draw can choose from, with what earlier ones took. */
export async function drawableDialogs(
  db: Database,
  target: TargetKey,
  period?: Period,
): Promise<SystemDialogs[]> {
  const { rows } = await sql<{ system: string; ids: number[]; tasks: (string | null)[] }>`
    select system, to_json(array_agg(id order by id)) as ids,
      to_json(array_agg(task order by id)) as tasks
    from dialogs where corpus_id = ${target.corpusId} and ${inPeriod(period)}
    group by system order by system collate "C"`.execute(db);
  const drawn = new Set(
    await idsFrom(db, sql`select dialog_id as id from (${randomlyDrawn(target)}) d`),
  );
  return rows.map(({ system, ids, tasks }) => ({
    system,
    dialogs: ids.map((id, at) => ({ id, task: tasks[at] ?? null, isDrawn: drawn.has(id) })),
  }));
}

/** How many dialogs each system has, by name. */
export async function systemSizes(db: Database, corpusId: number, period?: Period) {
  const { rows } = await sql<{ system: string; size: number }>`
    select system, count(*) as size from dialogs
    where corpus_id = ${corpusId} and ${inPeriod(period)}
    group by system order by system collate "C"`.execute(db);
  return rows;
}

/** Those of these dialogs that are in the corpus, in order of their ids. */
export async function dialogsWithSystems(db: Database, corpusId: number, ids: readonly number[]) {
  const { rows } = await sql<{ id: number; system: string }>`
    select id, system from dialogs
    where corpus_id = ${corpusId} and id = any(${arrayOf('integer', ids)}) order by id`.execute(db);
  return rows;
}

/** The corpus's present dialogs as runs of consecutive ids, in the text form of a multirange. */
export async function currentFrame(
  db: Database,
  corpusId: number,
  period?: Period,
): Promise<string> {
  const { rows } = await sql<{ frame: string }>`
    select range_agg(run)::text as frame from (
      select int4range(min(id), max(id), '[]') as run from (
        select id, id - row_number() over (order by id) as gap
        from dialogs where corpus_id = ${corpusId} and ${inPeriod(period)}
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
    sql`select distinct id from staged_ratings, unnest(array[dialog_id, other_dialog_id]) as id
      where import_id = ${importId} and question = ${place} and id is not null`,
  );
}
