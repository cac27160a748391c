import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../database.ts';

import type { TargetKey } from '../target-key.ts';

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
  /** Part of the dialog's id or of a turn, in any letter case. */
  readonly text?: string | undefined;
  readonly system?: string | undefined;
  readonly kind?: DialogKind | undefined;
}

/** The first `count` row ids that match, above `after` and up to `until`. */
export async function matchingDialogs(
  db: Database,
  { corpusId, questionId }: TargetKey,
  { text, system, kind }: DialogFilter,
  { after, until, count }: { after: number; until?: number; count: number },
): Promise<number[]> {
  const within = (id: string) =>
    until === undefined
      ? sql`${sql.ref(id)} > ${after}`
      : sql`${sql.ref(id)} between ${after + 1} and ${until}`;
  const conditions = [
    sql`corpus_id = ${corpusId} and ${within('id')}`,
    system !== undefined && sql`system = ${system}`,
    kind !== undefined &&
      sql`id in (
        select dialog_id from ${sql.table(KINDS[kind][0])}
        where question_id = ${questionId} and ${within('dialog_id')} and ${KINDS[kind][1]})`,
    text !== undefined && mentions(text),
  ].filter((condition) => condition !== false);
  const { rows } = await sql<{ id: number }>`
    select id from dialogs where ${sql.join(conditions, sql` and `)}
    order by id limit ${count}`.execute(db);
  return rows.map(({ id }) => id);
}

/** Looking at the JSON as text first spares parsing nearly all transcripts. */
function mentions(text: string): RawBuilder<unknown> {
  // Lowering only ASCII letters is four times as fast.
  const collation = /\P{ASCII}/u.test(text) ? sql`"default"` : sql`"C"`;
  const lower = (whole: unknown) => sql`lower((${whole})::text collate ${collation})`;
  const holds = (whole: RawBuilder<unknown>, part: string) =>
    sql`strpos(${lower(whole)}, ${lower(part)}) > 0`;
  return sql`(${holds(sql`external_id`, text)} or (
    select ${holds(sql`turns`, JSON.stringify(text).slice(1, -1))} and exists (
      select from json_array_elements(turns) turn where ${holds(sql`turn ->> 'text'`, text)})
    from transcripts where transcripts.id = dialogs.id))`;
}

/** The row id of the last of the next `count` dialogs. Undefined at the end of the corpus. */
export async function endOfStretch(db: Database, corpusId: number, after: number, count: number) {
  const { rows } = await sql<{ id: number | null }>`
    select max(id) as id from (
      select id from dialogs where corpus_id = ${corpusId} and id > ${after} order by id limit ${count}
    ) stretch`.execute(db);
  return rows[0]?.id ?? undefined;
}
