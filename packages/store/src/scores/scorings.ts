import { type Insertable, sql } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import { atomically, type Database, lock, type Tables } from '../database.ts';

import type { TargetKey } from '../target-key.ts';

export interface ScoringInputs {
  readonly dialogs: number;
  readonly ratings: number;
  readonly validationRun: number | null;
  readonly trainingRun: number | null;
}

export type StoredScore = Omit<Tables['scores'], 'scoringId'>;
export type StoredDifference = Omit<Tables['scoreDifferences'], 'scoringId'>;

export async function scoringInputs(db: Database, target: TargetKey): Promise<ScoringInputs> {
  const { inputs } = await db
    .selectNoFrom(
      sql<ScoringInputs>`scoring_inputs(${target.corpusId}, ${target.questionId})`.as('inputs'),
    )
    .executeTakeFirstOrThrow();
  return inputs;
}

/** Replaces the scores of this question and weighting. Slices by other fields stay as they are. */
export function replaceScores(
  db: Database,
  scoring: Insertable<Tables['scorings']>,
  scores: readonly StoredScore[],
  differences: readonly StoredDifference[],
): Promise<void> {
  const fields = [...new Set(scores.map(({ field }) => field))];
  const earlier = sql`
    select s.id from scorings s join questionnaires q on q.id = s.questionnaire_id
    where corpus_id = ${scoring.corpusId} and weighting = ${scoring.weighting}
      and q.name = (select name from questionnaires where id = ${scoring.questionnaireId})`;
  return atomically(db, async (db) => {
    await lock(db, 'scores');
    await sql`delete from score_differences where scoring_id in (${earlier})`.execute(db);
    await sql`
      delete from scores where scoring_id in (${earlier})
      and (field is null or field = any(${arrayOf('text', fields)}))`.execute(db);
    await sql`delete from scorings where id not in (select scoring_id from scores)`.execute(db);

    const insert = db.insertInto('scorings').values(scoring).returning('id as scoringId');
    const key = await insert.executeTakeFirstOrThrow();
    const keyed = <Row>(rows: readonly Row[]) => rows.map((row) => ({ ...key, ...row }));
    await insertRows(db, 'scores', scoreColumns, keyed(scores));
    await insertRows(db, 'scoreDifferences', differenceColumns, keyed(differences));
  });
}

const figures = (...names: string[]) =>
  Object.fromEntries(
    names.flatMap((name) => ['', 'Low', 'High'].map((end) => [name + end, 'float8' as const])),
  );

const scoreColumns = {
  scoringId: 'integer',
  system: 'text',
  field: 'text',
  value: 'text',
  dialogs: 'integer',
  rated: 'integer',
  sampled: 'integer',
  unreached: 'integer',
  basis: 'text',
  ...figures('goodShare', 'meanRating', 'humanGoodShare', 'humanMeanRating'),
} as const;

const differenceColumns = {
  scoringId: 'integer',
  system: 'text',
  baseline: 'text',
  ...figures('goodShare', 'meanRating'),
} as const;
