import { sql } from 'kysely';
import { idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

export interface RandomDrawSummary {
  readonly id: number;
  readonly systems: readonly string[];
  /** The ids that it could choose from, as rising runs from a start up to, but without, an end. */
  readonly frame: readonly (readonly [start: number, end: number])[];
  /** Imported ratings, which are only assumed to be a random sample. */
  readonly assumed: boolean;
}

/** Oldest first. */
export async function randomDraws(db: Database, target: TargetKey): Promise<RandomDrawSummary[]> {
  const { rows } = await sql<RandomDrawSummary>`
    select id, seed is null as assumed,
      array(select system from draw_strata where draw_id = id) as systems,
      to_json(array(select array[lower(run), upper(run)] from unnest(frame) as run)) as frame
    from question_draws
    where corpus_id = ${target.corpusId} and question_id = ${target.questionId} and purpose = 'random'
    order by id`.execute(db);
  return rows;
}

/** How one dialog came to be rated. */
export interface DrawnDialog {
  readonly dialogId: number;
  /** Who drew it at random, if anyone did. */
  readonly drawnBy: 'us' | 'import' | null;
  /** The first random draw that took it. */
  readonly drawnIn?: number | null;
  /** The first draw that picked it by choice. */
  readonly pickedIn: number | null;
  /** Where it was drawn in a round of a batch that stops once it is decided. */
  readonly round?: { readonly drawId: number; readonly criticalValue: number } | null;
  /** The part of its ratings that have come, unless its random batch was closed before anyone saw a score. */
  readonly progress?: number | null;
}

export async function drawnDialogs(db: Database, target: TargetKey): Promise<DrawnDialog[]> {
  const { corpusId, questionId } = target;
  const { rows } = await sql<DrawnDialog>`
    with drawn as (
      select dialog_id, min(id) filter (where purpose = 'targeted') as picked_in,
        min(id) filter (where purpose = 'random') as drawn_in,
        max(case when seed is null then 'import' else 'us' end)
          filter (where purpose = 'random') as drawn_by,
        max(id) filter (where critical_value is not null) as round_id,
        max(critical_value) as critical_value
      from drawn_dialogs join question_draws on id = draw_id
      where corpus_id = ${corpusId} and question_id = ${questionId}
      group by dialog_id
    ), open_hits as (
      select h.id, least(1, count(assignment_id)::float8
        / case state when 'closed' then raters_per_dialog else h.places end) as progress
      from batches b
      join hits h on h.batch_id = b.id
      left join rounds r on (r.batch_id, r.number) = (b.id, h.round)
      join question_draws d on d.id = coalesce(r.draw_id, b.draw_id)
      left join hit_assignments on hit_id = h.id
      where b.corpus_id = ${corpusId} and question_id = ${questionId} and purpose = 'random'
        -- Closing a batch at the moment when it looks clear does not finish it.
        and (state <> 'closed' or scored_while_open or critical_value is not null)
      group by h.id, b.id
    )
    select dialog_id, picked_in, drawn_in, drawn_by, progress,
      case when round_id is not null
        then json_build_object('drawId', round_id, 'criticalValue', critical_value) end as round
    from drawn left join (
      select shown as dialog_id, max(progress) as progress
      from hit_dialogs join open_hits on id = hit_id,
        unnest(array[dialog_id, other_dialog_id]) as shown
      where not gold group by shown
    ) waiting using (dialog_id)`.execute(db);
  return rows;
}

/** Notes that somebody has seen scores that rest on the corpus's unfinished batches. */
export async function markScoredWhileOpen(db: Database, corpusId: number): Promise<void> {
  await sql`
    update batches b set scored_while_open = true
    where corpus_id = ${corpusId} and state <> 'closed' and schedule is null and not scored_while_open
      and exists (select from hits h join hit_assignments on hit_id = h.id where batch_id = b.id)
  `.execute(db);
}

/** The dialogs that grew after a random draw had taken their shorter text. */
export function grownSinceDrawn(db: Database, target: TargetKey): Promise<number[]> {
  return idsFrom(
    db,
    sql`
      select distinct d.id from outgrown_dialogs o
      join dialogs d using (corpus_id, external_id)
      join drawn_dialogs on drawn_dialogs.dialog_id = o.dialog_id
      join question_draws q on q.id = draw_id
      where o.corpus_id = ${target.corpusId} and question_id = ${target.questionId}
        and purpose = 'random'`,
  );
}
