import { type RawBuilder, sql } from 'kysely';
import { arrayOf, idsFrom } from '../bulk.ts';
import type { Database } from '../database.ts';
import { inPeriod, type Period } from '../period.ts';
import type { TargetKey } from '../target-key.ts';
import { worstFirst } from './labelled-dialogs.ts';

const ratersDiffer = sql`(
  select count(distinct (r.value, r.text)) > 1 from used_ratings r
  where (r.dialog_id, r.question_id) = (human_labels.dialog_id, human_labels.question_id))`;

/** Conditions on a row of `current_labels`, or of `human_labels`. */
const KINDS = {
  bad: ['current_labels', sql`not good`],
  good: ['current_labels', sql`good`],
  model: ['current_labels', sql`source = 'model'`],
  human: ['human_labels', sql`true`],
  disputed: ['human_labels', sql`unsure and basis = 'ratings' and ${ratersDiffer}`],
  settled: ['human_labels', sql`basis = 'settled'`],
  gold: ['human_labels', sql`basis = 'gold'`],
} as const;

export type DialogKind = keyof typeof KINDS;

export interface DialogFilter {
  readonly system?: string | undefined;
  readonly kind?: DialogKind | undefined;
  /** A key of `meta` with its value, which is null for the dialogs that lack it. */
  readonly slice?: { readonly field: string; readonly value: string | null } | undefined;
  /** A dialog must lie in each of them. */
  readonly periods?: readonly Period[];
  /** The row id of a dialog with the same task. */
  readonly taskOf?: number | undefined;
  readonly rowIds?: readonly number[] | undefined;
}

/** The row ids of all that match. Those without a label come last. */
export async function dialogsWorstFirst(
  db: Database,
  { corpusId, questionId }: TargetKey,
  { system, kind, slice, periods = [], taskOf, rowIds }: DialogFilter,
  lowerIsBetter?: boolean,
): Promise<number[]> {
  const labels = (table: string, columns: RawBuilder<unknown>) =>
    sql`select ${columns} from ${sql.table(table)} where question_id = ${questionId}`;
  const conditions = [
    sql`corpus_id = ${corpusId}`,
    ...periods.map(inPeriod),
    system !== undefined && sql`system = ${system}`,
    kind && sql`id in (${labels(KINDS[kind][0], sql`dialog_id`)} and ${KINDS[kind][1]})`,
    slice && sql`meta ->> ${slice.field}::text is not distinct from ${slice.value}`,
    taskOf !== undefined && sql`task = (select task from dialogs where id = ${taskOf})`,
    rowIds && sql`id = any(${arrayOf('integer', rowIds)})`,
  ].flatMap((condition) => condition || []);
  const { rows } = await sql<{ ids: number[] }>`
    select coalesce(to_json(array_agg(id order by ${worstFirst(lowerIsBetter)}, id)), '[]') as ids
    from dialogs
    left join (${labels('current_labels', sql`dialog_id, p_good, expected, value`)}) l on dialog_id = id
    where ${sql.join(conditions, sql` and `)}`.execute(db);
  return rows[0]?.ids ?? [];
}

/** Those whose id or turns hold each of the phrases, in any letter case. */
export function dialogsMentioning(
  db: Database,
  rowIds: readonly number[],
  phrases: readonly string[],
): Promise<number[]> {
  // Lowering only ASCII letters is four times as fast.
  const collation = /\P{ASCII}/u.test(phrases.join()) ? sql`"default"` : sql`"C"`;
  const lower = (whole: unknown) => sql`lower((${whole})::text collate ${collation})`;
  const holds = (whole: RawBuilder<unknown>, part: string) =>
    sql`strpos(${lower(whole)}, ${lower(part)}) > 0`;
  // Looking at the JSON as text first spares parsing nearly all transcripts.
  const mentions = (phrase: string) => sql`(${holds(sql`external_id`, phrase)} or (
    select ${holds(sql`turns`, JSON.stringify(phrase).slice(1, -1))} and exists (
      select from json_array_elements(turns) turn
      where ${holds(sql`turn ->> 'text'`, phrase)} or ${holds(sql`turn #>> '{tool,name}'`, phrase)})
    from transcripts where transcripts.id = dialogs.id))`;
  return idsFrom(
    db,
    sql`select id from dialogs
      where id = any(${arrayOf('integer', rowIds)}) and ${sql.join(phrases.map(mentions), sql` and `)}`,
  );
}
