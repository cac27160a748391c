import { sql } from 'kysely';
import type { Database } from './database.ts';

export interface SystemProgress {
  readonly system: string;
  readonly dialogs: number;
  /** Dialogs with a human label. */
  readonly rated: number;
}

export async function progressBySystem(
  db: Database,
  corpusId: number,
  questionId: number | null,
): Promise<SystemProgress[]> {
  const { rows } = await sql<SystemProgress>`
    select system, count(*) as dialogs, count(h.dialog_id) as rated
    from dialogs d left join human_labels h on h.dialog_id = d.id and h.question_id = ${questionId}
    where corpus_id = ${corpusId}
    group by system order by system collate "C"`.execute(db);
  return rows;
}

export interface ModelProgress {
  readonly method: string;
  /** The dialogs that it has a prediction for, which leaves out any imported since. */
  readonly predictions: number;
}

export async function progressOfModel(
  db: Database,
  corpusId: number,
  questionId: number,
): Promise<ModelProgress | undefined> {
  const { rows } = await sql<ModelProgress>`
    select method, (select count(*) from predictions where run_id = m.run_id) as predictions
    from current_models m where corpus_id = ${corpusId} and question_id = ${questionId}`.execute(
    db,
  );
  return rows[0];
}

/** Whether anyone has done work whose id is unknown, or does not match the pattern. */
export async function hasRatersOtherThan(db: Database, pattern: string): Promise<boolean> {
  const { rows } = await sql`
    select from assignments left join raters on raters.id = rater_id
    where (external_id ~* ${pattern}) is not true limit 1`.execute(db);
  return rows.length > 0;
}
