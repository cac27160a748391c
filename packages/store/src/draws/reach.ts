import { sql } from 'kysely';
import type { Database } from '../database.ts';

import type { TargetKey } from '../target-key.ts';

/** From each of the rising `starts` on, dialog ids were first within the frame of that draw. */
export interface Cohorts {
  readonly starts: readonly number[];
  /** Null for ids that no frame holds. */
  readonly drawIds: readonly (number | null)[];
}

export interface RandomDrawSummary {
  readonly id: number;
  readonly systems: readonly string[];
  /** Imported ratings, which are only assumed to be a random sample. */
  readonly assumed: boolean;
}

/** Oldest first. */
export async function randomDraws(db: Database, target: TargetKey): Promise<RandomDrawSummary[]> {
  const { rows } = await sql<RandomDrawSummary>`
    select id, seed is null as assumed,
      array(select system from draw_strata where draw_id = id) as systems
    from ${randomDrawsOf(target)} order by id`.execute(db);
  return rows;
}

export async function cohortsOf(db: Database, target: TargetKey): Promise<Cohorts> {
  const { rows } = await sql<{ id: number; start: number; end: number }>`
    select id, lower(run) as start, upper(run) as end
    from (
      select id, frame - coalesce(range_agg(frame) over earlier, '{}') as added
      from ${randomDrawsOf(target)}
      window earlier as (order by id rows unbounded preceding exclude current row)
    ) draws, unnest(added) as run
    order by start`.execute(db);
  return {
    starts: rows.flatMap(({ start, end }) => [start, end]),
    drawIds: rows.flatMap(({ id }) => [id, null]),
  };
}

/** How one dialog came to be rated. */
export interface DrawnDialog {
  readonly dialogId: number;
  /** Who drew it at random, if anyone did. */
  readonly drawnBy: 'us' | 'import' | null;
  /** The first draw that picked it by choice. */
  readonly pickedIn: number | null;
}

export async function drawnDialogs(db: Database, target: TargetKey): Promise<DrawnDialog[]> {
  const { rows } = await sql<DrawnDialog>`
    select dialog_id, min(id) filter (where purpose = 'targeted') as picked_in,
      max(case when seed is null then 'import' else 'us' end) filter (where purpose = 'random') as drawn_by
    from drawn_dialogs join question_draws on id = draw_id
    where corpus_id = ${target.corpusId} and question_id = ${target.questionId}
    group by dialog_id`.execute(db);
  return rows;
}

function randomDrawsOf({ corpusId, questionId }: TargetKey) {
  return sql`question_draws
    where corpus_id = ${corpusId} and question_id = ${questionId} and purpose = 'random'`;
}
