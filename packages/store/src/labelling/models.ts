import type { GoodRange } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf, idsFrom, insertRows } from '../bulk.ts';
import { atomically, type Database } from '../database.ts';
import { insertRun, type NewRun, type RunScope } from '../runs.ts';
import type { TargetKey } from '../target-key.ts';

export interface StoredModel {
  readonly runId: number;
  readonly model: unknown;
  readonly inputs: unknown;
  readonly result: unknown;
  readonly finishedAt: Date | null;
}

export interface NewPrediction {
  readonly dialogId: number;
  readonly pGood: number;
  readonly expected: number | undefined;
  readonly value: number;
  readonly outOfFold: boolean;
  readonly abstained: boolean;
}

/** Stores an unfinished model with its run and its out-of-fold predictions. */
export function insertModel(
  db: Database,
  scope: RunScope,
  run: Omit<NewRun, 'kind'>,
  model: GoodRange & { questionId: number; method: string; model: unknown },
  outOfFold: readonly NewPrediction[],
): Promise<number> {
  return atomically(db, async (db) => {
    const runId = await insertRun(db, scope, { ...run, kind: 'training' });
    await db
      .insertInto('models')
      .values({ ...model, runId, corpusId: scope.corpus.id, model: JSON.stringify(model.model) })
      .execute();
    await insertPredictions(db, runId, outOfFold);
    return runId;
  });
}

export function insertPredictions(
  db: Database,
  runId: number,
  predictions: readonly NewPrediction[],
): Promise<void> {
  return insertRows(
    db,
    'predictions',
    {
      runId: 'integer',
      dialogId: 'integer',
      pGood: 'float8',
      expected: 'float8',
      value: 'float8',
      outOfFold: 'boolean',
      abstained: 'boolean',
    },
    predictions.map((prediction) => ({ runId, ...prediction })),
    sql`on conflict do nothing`,
  );
}

/** Makes the model current, and drops what it replaces. */
export function finishModel(db: Database, target: TargetKey, runId: number): Promise<void> {
  return atomically(db, async (db) => {
    await sql`
      update models set finished_at = coalesce(finished_at, now())
      where run_id = ${runId}`.execute(db);
    const older = sql`
      select run_id from models
      where corpus_id = ${target.corpusId} and question_id = ${target.questionId} and run_id < ${runId}`;
    await sql`delete from runs where id in (${older} and finished_at is null)`.execute(db);
    await sql`
      delete from predictions
      where run_id in (${older}) or run_id not in (select run_id from models)`.execute(db);
  });
}

/** For a question that can no longer be learnt, whose model would otherwise stay in use. */
export async function dropModels(db: Database, { corpusId, questionId }: TargetKey): Promise<void> {
  await sql`
    with dropped as (
      delete from runs using models m
      where m.run_id = runs.id and (m.corpus_id, m.question_id) = (${corpusId}, ${questionId})
      returning id)
    delete from predictions where run_id in (select id from dropped)`.execute(db);
}

export function currentModel(db: Database, target: TargetKey): Promise<StoredModel | undefined> {
  return modelsOf(db, 'currentModels', target).executeTakeFirst();
}

/** Finished or not. */
export function newestModel(db: Database, target: TargetKey): Promise<StoredModel | undefined> {
  return modelsOf(db, 'models', target).executeTakeFirst();
}

function modelsOf(db: Database, table: 'models' | 'currentModels', target: TargetKey) {
  return db
    .selectFrom(`${table} as m` as 'models as m')
    .innerJoin('runs', 'runs.id', 'm.runId')
    .select(['runId', 'model', 'inputs', 'result', 'finishedAt'])
    .where('m.corpusId', '=', target.corpusId)
    .where('m.questionId', '=', target.questionId)
    .orderBy('runId', 'desc')
    .limit(1);
}

/** Undefined once a newer model has finished, since nobody wants its predictions then. */
export async function wantedModel(db: Database, runId: number): Promise<unknown> {
  const { rows } = await sql<{ model: unknown }>`
    select model from models m where run_id = ${runId} and not exists (
      select from models newer
      where (newer.corpus_id, newer.question_id) = (m.corpus_id, m.question_id)
        and newer.run_id > m.run_id and newer.finished_at is not null)`.execute(db);
  return rows[0]?.model;
}

/** The dialogs that lack a prediction of any of the runs. */
export function withoutPrediction(
  db: Database,
  corpusId: number,
  runIds: readonly number[],
): Promise<number[]> {
  // EXCEPT hashes both sides, whatever the planner believes of a table that is being filled.
  const unlabelled = sql`
    select id from dialogs where corpus_id = ${corpusId}
    except select dialog_id from predictions where run_id = any(${arrayOf('integer', runIds)})
    group by dialog_id having count(*) = ${runIds.length}`;
  return idsFrom(db, unlabelled);
}

type LabelCounts = Record<'dialogs' | 'human' | 'model', number>;

export async function countLabels(db: Database, target: TargetKey) {
  const { corpusId, questionId } = target;
  const { rows } = await sql<LabelCounts>`
    select
      (select count(*) from dialogs where corpus_id = ${corpusId}) as dialogs,
      (select count(*) from human_labels h join dialogs d on d.id = h.dialog_id
        where d.corpus_id = ${corpusId} and h.question_id = ${questionId}) as human,
      (select count(*) from current_predictions
        where corpus_id = ${corpusId} and question_id = ${questionId} and not abstained
          and dialog_id not in (select dialog_id from human_labels where question_id = ${questionId})
      ) as model`.execute(db);
  const { dialogs, human, model } = rows[0] as LabelCounts;
  return { human, model, abstained: dialogs - human - model };
}

/** Dialogs by the user's ids, with the run's prediction where it has one. */
export function predictionsByExternalId(
  db: Database,
  corpusId: number,
  runId: number,
  externalIds: readonly string[],
) {
  return db
    .selectFrom('dialogs')
    .leftJoin('predictions', (join) => join.onRef('dialogId', '=', 'id').on('runId', '=', runId))
    .select(['id', 'externalId', 'pGood', 'value'])
    .where('corpusId', '=', corpusId)
    .where('externalId', 'in', externalIds)
    .execute();
}
