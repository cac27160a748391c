// What scores are computed from. Whole corpora come as one JSON array for each column, which is
// several times as fast as rows.

import { type RawBuilder, sql } from 'kysely';
import { arrayOf, idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';
import { judgeExamples } from '../judging/audit-data.ts';
import { inPeriod, type Period } from '../period.ts';
import type { TargetKey } from '../target-key.ts';

/** In order of import. */
export interface DialogColumns {
  readonly ids: number[];
  readonly systems: string[];
  readonly users: (string | null)[];
  readonly tasks: (string | null)[];
  readonly turns: number[];
  /** In seconds since 1970. */
  readonly starts: (number | null)[];
}

export async function dialogColumns(
  db: Database,
  corpusId: number,
  fields: readonly string[],
  period: Period,
): Promise<DialogColumns & { readonly meta: Map<string, (string | null)[]> }> {
  const columns = await columnsOf<DialogColumns & Record<`field${number}`, (string | null)[]>>(
    db,
    sql`(select * from dialogs where corpus_id = ${corpusId} and ${inPeriod(period)} order by id) as ordered`,
    {
      ids: sql`id`,
      systems: sql`system`,
      users: sql`user_id`,
      tasks: sql`task`,
      turns: sql`turn_count`,
      starts: sql`date_part('epoch', started_at)`,
      ...Object.fromEntries(
        fields.map((field, at) => [
          `field${at}`,
          field === 'task' ? sql`coalesce(meta ->> 'task', task)` : sql`meta ->> ${field}::text`,
        ]),
      ),
    },
  );
  const meta = new Map(fields.map((field, at) => [field, columns[`field${at}`] ?? []]));
  return { ...columns, meta };
}

/** Those of the questions for which the corpus has any draw, rating, label or model. */
export function questionsInUse(db: Database, corpusId: number, questionIds: readonly number[]) {
  const ofCorpus = sql`corpus_id = ${corpusId} and question_id = asked.id`;
  return idsFrom(
    db,
    sql`select id from unnest(${arrayOf('integer', questionIds)}) as asked (id)
      where exists (select from question_draws where ${ofCorpus})
        or exists (select from current_models where ${ofCorpus})
        or exists (select from ratings join dialogs d on d.id = dialog_id where ${ofCorpus})
        or exists (select from human_labels join dialogs d on d.id = dialog_id where ${ofCorpus})`,
  );
}

export type PredictionColumns = Record<'ids' | 'pGood' | 'ratings', number[]>;

export function predictionColumns(db: Database, { corpusId, questionId }: TargetKey) {
  return columnsOf<PredictionColumns>(
    db,
    sql`current_predictions where corpus_id = ${corpusId} and question_id = ${questionId}`,
    {
      ids: sql`dialog_id`,
      pGood: sql`p_good::real`,
      ratings: sql`coalesce(expected, value)::real`,
    },
  );
}

export interface ScoredRating {
  readonly dialogId: number;
  /** 0 for the dialog as a whole. */
  readonly turn: number;
  readonly otherDialogId: number | null;
  readonly text: string | null;
  readonly rater: number | null;
  /** The rater is the user who took part in the dialog. */
  readonly isUser: boolean;
  /** 0 where answers are not numbers. */
  readonly value: number;
  /** `known` is a gold or settled answer, and `picked` a rating that was asked for by choice. */
  readonly kind: 'known' | 'used' | 'picked' | 'excluded';
}

/** These exclude a rater's work whatever dialogs it is on, so that losing it biases nothing. */
const RULES_ON_RATERS = [
  'approvalRate',
  'attentionCheck',
  'goldAccuracy',
  'override',
  'rejected',
  'repeat',
  'sameAnswer',
  'uninformative',
];

/** Without those that rules on raters exclude. Those of a judge's examples count as excluded. */
export async function scoredRatings(db: Database, target: TargetKey): Promise<ScoredRating[]> {
  const { corpusId, questionId } = target;
  const { rows } = await sql<ScoredRating>`
    with targeted as (
      select id, import_id from question_draws
      where corpus_id = ${corpusId} and question_id = ${questionId} and purpose = 'targeted'
    ), excluded as (
      select assignment_id, dialog_id, bool_or(rule = any(${RULES_ON_RATERS})) as is_for_rater
      from verdicts group by 1, 2
    )
    select dialog_id, turn, other_dialog_id, text,
      a.rater_id as rater, coalesce(raters.external_id = d.user_id, false) as is_user,
      coalesce(value, 0) as value,
      case when is_for_rater is not null or dialog_id in (${judgeExamples(target)}) then 'excluded'
        when (r.import_id, dialog_id) in (
          select import_id, dialog_id from targeted join drawn_dialogs on draw_id = id
          where import_id is not null
        ) or assignment_id in (
          select assignment_id from targeted t
          join batches b on b.draw_id = t.id
          join hits h on h.batch_id = b.id
          join hit_assignments on hit_id = h.id
        ) then 'picked' else 'used' end as kind
    from ratings r
    join dialogs d on d.id = dialog_id
    join assignments a on a.id = assignment_id
    left join raters on raters.id = a.rater_id
    left join excluded using (assignment_id, dialog_id)
    where d.corpus_id = ${corpusId} and question_id = ${questionId} and is_for_rater is not true
    union all
    select dialog_id, 0, null, null, null, false, coalesce(value, 0), 'known'
    from human_labels join dialogs on id = dialog_id
    where corpus_id = ${corpusId} and question_id = ${questionId} and basis <> 'ratings'
      and dialog_id not in (${judgeExamples(target)})
    order by dialog_id, turn, other_dialog_id, rater, value, text`.execute(db);
  return rows;
}

async function columnsOf<Columns>(
  db: Database,
  from: RawBuilder<unknown>,
  columns: Record<string, RawBuilder<unknown>>,
): Promise<Columns> {
  const arrays = Object.entries(columns).map(
    ([name, value]) => sql`coalesce(to_json(array_agg(${value})), '[]') as ${sql.ref(name)}`,
  );
  const { rows } = await sql<Columns>`select ${sql.join(arrays)} from ${from}`.execute(db);
  return rows[0] as Columns;
}
