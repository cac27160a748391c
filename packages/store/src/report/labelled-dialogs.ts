import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf } from '../bulk.ts';
import type { Database } from '../database.ts';
import { inPeriod, type Period } from '../period.ts';
import type { LabelBasis } from '../tables/validation.ts';
import type { TargetKey } from '../target-key.ts';

export interface DialogLabel {
  /** "model", or what a human label rests on. */
  readonly basis: LabelBasis | 'model';
  readonly answer: Answer;
  readonly good: boolean | null;
  readonly pGood: number | null;
}

export interface LabelledDialog {
  readonly rowId: number;
  readonly id: string;
  readonly system: string;
  readonly turnCount: number;
  readonly label: DialogLabel | null;
  /** The used ratings of the question, rising. */
  readonly ratings: readonly Answer[];
}

/** In the order given. */
export async function labelledDialogs(db: Database, questionId: number, rowIds: readonly number[]) {
  const ids = arrayOf('integer', rowIds);
  const { rows } = await sql<LabelledDialog>`
    with labels as materialized (
      select dialog_id, json_build_object(
        'basis', coalesce(h.basis, 'model'), 'answer', coalesce(to_json(l.value), to_json(l.text)),
        'good', l.good, 'pGood', l.p_good) as label
      from current_labels l left join human_labels h using (question_id, dialog_id)
      where question_id = ${questionId} and dialog_id = any(${ids}))
    select id as row_id, external_id as id, system, turn_count, label, (
      select coalesce(json_agg(coalesce(to_json(value), to_json(text)) order by value, text), '[]')
      from used_ratings r
      where r.dialog_id = id and question_id = ${questionId} and other_dialog_id is null) as ratings
    from unnest(${ids}) with ordinality as wanted (id, position)
    join dialogs using (id)
    left join labels on dialog_id = id
    order by position`.execute(db);
  return rows;
}

/** An order of the rows of `current_labels`. */
export function worstFirst(lowerIsBetter = false) {
  return sql`p_good, coalesce(expected, value) * ${lowerIsBetter ? -1 : 1}`;
}

interface WorstOptions {
  readonly source: 'human' | 'model';
  readonly count: number;
  readonly period: Period;
  readonly lowerIsBetter?: boolean;
}

/** The row ids of the dialogs that one source rates worst. Good ones are never among them. */
export async function worstLabelled(
  db: Database,
  { corpusId, questionId }: TargetKey,
  { source, count, period, lowerIsBetter }: WorstOptions,
): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select id from current_labels join dialogs on id = dialog_id
    where corpus_id = ${corpusId} and question_id = ${questionId} and source = ${source}
      and good is not true and value is not null and ${inPeriod(period)}
    order by ${worstFirst(lowerIsBetter)}, id limit ${count}`.execute(db);
  return rows.map(({ id }) => id);
}
