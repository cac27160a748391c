import { type RawBuilder, sql } from 'kysely';
import { arrayOf, given } from '../bulk.ts';
import { atomically, type Database } from '../database.ts';
import type { Cohorts } from '../draws/reach.ts';
import type { TargetKey } from '../target-key.ts';

/** How much each dialog counts. */
export type DialogWeights =
  | { readonly kind: 'equal' }
  /** By the number of its system's dialogs with the same value of `field`, or of like length. */
  | { readonly kind: 'typical'; readonly field?: string }
  /** By the value of `field`. A dialog whose value is not listed counts once. */
  | { readonly kind: 'given'; readonly field: string; readonly rows: readonly GivenWeight[] };

export interface GivenWeight {
  readonly value: string;
  readonly weight: number;
}

/** A dialog with a human label, or one that a random draw took. */
export type KnownDialog = readonly [
  weight: number,
  pGood: number | null,
  predictedRating: number | null,
  rating: number | null,
  drawn: boolean,
  pickedBefore: boolean,
];

/** Dialogs that share their system, cohort and slices. Those that weigh nothing are left out. */
export interface DialogGroup {
  readonly system: string;
  /** The first random draw whose frame held them. */
  readonly cohort: number | null;
  /** Their value of each field. */
  readonly slices: readonly (string | null)[];
  readonly dialogs: number;
  readonly weight: number;
  /** The weight of those that the model has predicted, and the weighted sums of its predictions. */
  readonly predictedWeight: number;
  readonly pGoodSum: number;
  readonly ratingSum: number;
  readonly known: readonly KnownDialog[];
}

export interface Grouping {
  readonly cohorts: Cohorts;
  /** Keys of the dialogs' `meta`. */
  readonly fields: readonly string[];
  readonly weights: DialogWeights;
}

/** One pass over the corpus. Only rated and drawn dialogs leave the database one by one. */
export async function dialogGroups(
  db: Database,
  target: TargetKey,
  { cohorts, fields, weights }: Grouping,
): Promise<DialogGroup[]> {
  const { corpusId, questionId } = target;
  const query = sql<DialogGroup>`
    select system,
      (${arrayOf('integer', cohorts.drawIds)})[width_bucket(id, ${arrayOf('integer', cohorts.starts)})] as cohort,
      array[${sql.join(fields.map((field) => sql`meta ->> ${field}::text`))}]::text[] as slices,
      count(*)::integer as dialogs,
      sum(weight) as weight,
      coalesce(sum(weight) filter (where p.dialog_id is not null), 0) as predicted_weight,
      coalesce(sum(weight * p.p_good), 0) as p_good_sum,
      coalesce(sum(weight * coalesce(p.expected, p.value)), 0) as rating_sum,
      coalesce(
        json_agg(json_build_array(
          weight, p.p_good, coalesce(p.expected, p.value), h.expected,
          drawn.dialog_id is not null, coalesce(drawn.picked_before, false)
        )) filter (where h.dialog_id is not null or drawn.dialog_id is not null),
        '[]') as known
    from (${weightedDialogs(corpusId, weights)}) d
    left join predictions p on p.dialog_id = d.id and p.run_id = (
      select run_id from current_models where corpus_id = ${corpusId} and question_id = ${questionId})
    left join human_labels h on h.dialog_id = d.id and h.question_id = ${questionId}
    left join (
      select dialog_id, min(draw_id) < min(draw_id) filter (where purpose = 'random') as picked_before
      from drawn_dialogs join question_draws on id = draw_id
      where corpus_id = ${corpusId} and question_id = ${questionId}
      group by dialog_id having bool_or(purpose = 'random')
    ) drawn on drawn.dialog_id = d.id
    where weight > 0
    group by 1, 2, 3`;
  return atomically(db, async (db) => {
    // The planner expects a group for each dialog and would sort them all. Hashing takes half as long.
    await sql`select set_config('enable_sort', 'off', true), set_config('jit', 'off', true)`.execute(
      db,
    );
    return (await query.execute(db)).rows;
  });
}

function weightedDialogs(corpusId: number, weights: DialogWeights): RawBuilder<unknown> {
  const dialogs = (weight: RawBuilder<unknown>, join = sql``) => sql`
    select id, system, meta, ${weight}::float8 as weight
    from dialogs ${join} where corpus_id = ${corpusId}`;
  if (weights.kind === 'equal') return dialogs(sql`1`);
  const kind = weights.field === undefined ? lengthBand : sql`meta ->> ${weights.field}::text`;
  if (weights.kind === 'typical') return dialogs(sql`count(*) over (partition by system, ${kind})`);
  const rows = given(weights.rows, { value: 'text', weight: 'float8' });
  return dialogs(sql`coalesce(given.weight, 1)`, sql`left join ${rows} on given.value = ${kind}`);
}

/** 1, 2 to 3, 4 to 7, 8 to 15 turns and so on. */
const lengthBand = sql`floor(ln(turn_count + 0.5::float8) / ln(2::float8))`;
