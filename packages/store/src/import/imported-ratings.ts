// Taking back an import of ratings.

import { sql } from 'kysely';
import type { Database } from '../database.ts';
import { deleteEmptyAssignments } from './removal.ts';

export interface RatingsImport {
  readonly importId: number;
  readonly files: string[];
  readonly ratings: number;
}

/** Work that a batch has since collected is the ground for a payment, and no longer an import's. */
function importedRatings(corpusId: number) {
  return sql`(
    select r.* from ratings r join assignments a on a.id = r.assignment_id
    where a.corpus_id = ${corpusId} and r.import_id is not null
      and not exists (select from hit_assignments h where h.assignment_id = a.id)) as imported`;
}

export async function latestRatingsImport(
  db: Database,
  corpusId: number,
): Promise<RatingsImport | undefined> {
  const { rows } = await sql<RatingsImport>`
    select i.id as import_id, files, count(*) as ratings
    from ${importedRatings(corpusId)} join imports i on i.id = imported.import_id
    group by i.id order by finished_at desc limit 1`.execute(db);
  return rows[0];
}

/** With the labels that rest on them, and their draw. The caller holds the corpus. */
export async function deleteImportedRatings(
  db: Database,
  corpusId: number,
  importId: number,
): Promise<void> {
  await sql`
    with gone as (
      delete from ratings where (assignment_id, dialog_id, question_id, turn) in (
        select assignment_id, dialog_id, question_id, turn
        from ${importedRatings(corpusId)} where import_id = ${importId})
      returning dialog_id, question_id)
    delete from human_labels
    where basis = 'ratings' and (dialog_id, question_id) in (select * from gone)`.execute(db);
  await deleteDraw(db, corpusId, importId);
  await deleteEmptyAssignments(db, corpusId);
}

async function deleteDraw(db: Database, corpusId: number, importId: number): Promise<void> {
  const draw = sql`(select id from draws where corpus_id = ${corpusId} and import_id = ${importId})`;
  // Later random draws passed over its dialogs, so they must not speak for them.
  await sql`
    update draws set frame = frame - (
      select coalesce(range_agg(int4range(dialog_id, dialog_id, '[]')), '{}')
      from drawn_dialogs where draw_id in ${draw})
    where id in (
      select later.id
      from question_draws own join question_draws later using (corpus_id, question_id, purpose)
      where own.id in ${draw} and purpose = 'random' and later.id > own.id)`.execute(db);
  await sql`delete from draws where id in ${draw}`.execute(db);
}
