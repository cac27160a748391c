import { type Insertable, sql } from 'kysely';
import { arrayOf, insertRows } from '../bulk.ts';
import { type Database, type Tables, withLock } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

/** A fingerprint, of which only the number of dialogs has a meaning of its own. */
export interface ScoringInputs {
  readonly dialogs: number;
}

export type StoredScore = Omit<Tables['scores'], 'scoringId'>;
export type StoredPoint = Omit<Tables['trendPoints'], 'scoringId' | 'startsOn'> & {
  startsOn: string;
};
export type StoredDifference = Omit<Tables['scoreDifferences'], 'scoringId'>;

export async function scoringInputs(db: Database, target: TargetKey): Promise<ScoringInputs> {
  const { inputs } = await db
    .selectNoFrom(
      sql<ScoringInputs>`scoring_inputs(${target.corpusId}, ${target.questionId})`.as('inputs'),
    )
    .executeTakeFirstOrThrow();
  return inputs;
}

/** The same for several questions, with one pass over the dialogs. */
export async function scoringInputsOfEach<Question extends { readonly rowId: number }>(
  db: Database,
  corpusId: number,
  questions: readonly Question[],
): Promise<Map<Question, ScoringInputs>> {
  const ids = arrayOf(
    'integer',
    questions.map(({ rowId }) => rowId),
  );
  const { rows } = await sql<{ inputs: ScoringInputs }>`
    select (select dialogs_fingerprint(${corpusId})) || question_inputs(${corpusId}, id) as inputs
    from unnest(${ids}) with ordinality as asked (id, place) order by place`.execute(db);
  return new Map(rows.map(({ inputs }, at) => [questions[at] as Question, inputs]));
}

export interface NewScoring {
  readonly scoring: Insertable<Tables['scorings']>;
  readonly scores: readonly StoredScore[];
  readonly differences: readonly StoredDifference[];
  readonly trend: readonly StoredPoint[];
}

/**
 * Replaces the scores of one questionnaire and weighting. Slices and trends stay as they are, but
 * for those of the same question and field, or step.
 */
export async function replaceScores(db: Database, scorings: readonly NewScoring[]): Promise<void> {
  const { corpusId, weighting, questionnaireId } = (scorings[0] as NewScoring).scoring;
  const earlier = sql`
    select s.id from scorings s join questionnaires q on q.id = s.questionnaire_id
    where corpus_id = ${corpusId} and weighting = ${weighting}
      and q.name = (select name from questionnaires where id = ${questionnaireId})`;
  await withLock(db, 'scores', async (db) => {
    await sql`delete from score_differences where scoring_id in (${earlier})`.execute(db);
    await sql`delete from scores where field is null and scoring_id in (${earlier})`.execute(db);
    for (const { scoring, scores, trend } of scorings) {
      const sameQuestion = sql`scoring_id in (${earlier} and question_id in (
        select id from questions
        where name = (select name from questions where id = ${scoring.questionId})))`;
      const fields = [...new Set(scores.flatMap(({ field }) => field ?? []))];
      if (fields.length > 0) {
        await sql`
          delete from scores
          where field = any(${arrayOf('text', fields)}) and ${sameQuestion}`.execute(db);
      }
      if (trend[0]) {
        await sql`
          delete from trend_points where every = ${trend[0].every} and ${sameQuestion}`.execute(db);
      }
    }
    await sql`
      delete from scorings
      where id not in (select scoring_id from scores union select scoring_id from trend_points)`.execute(
      db,
    );
    const inserted = await db
      .insertInto('scorings')
      .values(scorings.map(({ scoring }) => scoring))
      .returning(['id', 'questionId'])
      .execute();
    const idOf = new Map(inserted.map(({ id, questionId }) => [questionId, id]));
    const rowsOf = (part: 'scores' | 'differences' | 'trend') =>
      scorings.flatMap((own) =>
        own[part].map((row) => ({ ...row, scoringId: idOf.get(own.scoring.questionId) })),
      );
    await insertRows(db, 'scores', scoreColumns, rowsOf('scores'));
    await insertRows(db, 'scoreDifferences', differenceColumns, rowsOf('differences'));
    await insertRows(db, 'trendPoints', trendColumns, rowsOf('trend'));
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
  rankLow: 'integer',
  rankHigh: 'integer',
  ...figures('goodShare', 'meanRating', 'humanGoodShare', 'humanMeanRating'),
} as const;

const differenceColumns = {
  scoringId: 'integer',
  system: 'text',
  baseline: 'text',
  ...figures('goodShare', 'meanRating'),
} as const;

const trendColumns = {
  scoringId: 'integer',
  every: 'text',
  system: 'text',
  startsOn: 'text',
  dialogs: 'integer',
  sampled: 'integer',
  basis: 'text',
  ...figures('goodShare', 'meanRating'),
} as const;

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
