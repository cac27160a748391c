import { sql } from 'kysely';
import type { Database } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

/** Records a drop, and says whether it is new. Days are ISO dates. */
export async function recordAlert(
  db: Database,
  { corpusId, questionId }: TargetKey,
  { system, since, lastDay }: Record<'system' | 'since' | 'lastDay', string>,
): Promise<boolean> {
  const { rows } = await sql`
    insert into alerts (corpus_id, question_id, system, since, seen_through)
    select ${corpusId}, ${questionId}, ${system}, ${since}::date, ${lastDay}::date
    where not exists (
      select from alerts
      where (corpus_id, question_id, system) = (${corpusId}, ${questionId}, ${system})
        and seen_through >= ${since}::date)
    on conflict do nothing returning since`.execute(db);
  return rows.length > 0;
}
