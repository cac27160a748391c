import { sql } from 'kysely';
import type { Database } from '../database.ts';

const newestScoring = (corpusId: number) =>
  sql`select id from scorings where corpus_id = ${corpusId} order by id desc limit 1`;

/** Undefined once the corpus has been scored again, so that SQL always agrees with the report. */
export async function reportScores(
  db: Database,
  corpusId: number,
  digest: string,
): Promise<unknown> {
  const { rows } = await sql<{ scores: string }>`
    select scores from report_scores
    where scoring_id = (${newestScoring(corpusId)}) and digest = ${digest}`.execute(db);
  return rows[0] && JSON.parse(rows[0].scores);
}

export async function storeReportScores(
  db: Database,
  corpusId: number,
  digest: string,
  scores: object,
): Promise<void> {
  await sql`
    insert into report_scores
    select id, ${digest}, ${JSON.stringify(scores)} from (${newestScoring(corpusId)} for share) as newest
    on conflict do nothing`.execute(db);
}
