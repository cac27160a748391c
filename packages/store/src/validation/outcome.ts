import { createHash } from 'node:crypto';
import { type Selectable, sql } from 'kysely';
import { insertRows, vacuum } from '../bulk.ts';
import { atomically, type Database } from '../database.ts';
import { insertRun, type NewRun } from '../runs.ts';
import type { ValidationTables } from '../tables/validation.ts';
import type { ResponseScope } from './verdicts.ts';

/** A row without its run. JSON columns are text, and undefined stands for null. */
type NewRow<Table extends keyof ValidationTables, Row = Selectable<ValidationTables[Table]>> = {
  readonly [Column in Exclude<keyof Row, 'runId'>]:
    | (NonNullable<Row[Column]> extends object ? string : Row[Column])
    | (null extends Row[Column] ? undefined : never);
};

/** All that one validation writes. */
export interface Outcome {
  readonly verdicts: readonly NewRow<'verdicts'>[];
  readonly humanLabels: readonly NewRow<'humanLabels'>[];
  readonly raterQualities: readonly NewRow<'raterQualities'>[];
}

const columns = {
  verdicts: {
    assignmentId: 'integer',
    dialogId: 'integer',
    rule: 'text',
    reason: 'text',
    evidence: 'jsonb',
  },
  humanLabels: {
    dialogId: 'integer',
    questionId: 'integer',
    value: 'float8',
    text: 'text',
    expected: 'float8',
    good: 'boolean',
    pGood: 'float8',
    ratings: 'integer',
    basis: 'text',
    distribution: 'jsonb',
    standardError: 'float8',
    certainty: 'float8',
    tied: 'boolean',
    unsure: 'boolean',
  },
  raterQualities: {
    questionId: 'integer',
    raterId: 'integer',
    ratings: 'integer',
    used: 'integer',
    quality: 'float8',
  },
} as const;

const tables = Object.keys(columns) as (keyof Outcome)[];
const VACUUM_FROM_ROWS = 1000;

/**
 * Puts a validation in place of the one before, in one transaction, and returns its run. If it
 * came out the same, the earlier run stays, so that what was built on that run stays current.
 */
export async function replaceValidation(
  db: Database,
  scope: ResponseScope,
  run: Omit<NewRun, 'kind' | 'corpusId'>,
  outcome: Outcome,
): Promise<number> {
  const digest = digestOf([run, ...tables.flatMap((table) => outcome[table] as readonly object[])]);
  const { runId, isNew } = await atomically(db, async (db) => {
    await sql`select pg_advisory_xact_lock(hashtext(${`validation ${scope.corpusId}`}))`.execute(
      db,
    );
    const latest = await latestValidation(db, scope);
    if (latest?.inputs.digest === digest) return { runId: latest.id, isNew: false };

    const inputs = { ...run.inputs, digest };
    const runId = await insertRun(db, {
      ...run,
      kind: 'validation',
      corpusId: scope.corpusId,
      inputs,
    });
    for (const table of tables) {
      await db
        .deleteFrom(table)
        .where('runId', 'in', validations(db, scope).select('runs.id'))
        .execute();
      const rows: object[] = outcome[table].map((row) => ({ ...row, runId }));
      await insertRows(db, table, { ...columns[table], runId: 'integer' }, rows);
    }
    return { runId, isNew: true };
  });
  const large = tables.filter((table) => outcome[table].length >= VACUUM_FROM_ROWS);
  if (isNew && large.length > 0 && !db.isTransaction) await vacuum(db, ...large);
  return runId;
}

function digestOf(values: readonly object[]): string {
  const hash = createHash('sha256');
  for (const value of values) hash.update(JSON.stringify(value));
  return hash.digest('hex');
}

/** Of every version of the questionnaire. */
function validations(db: Database, { corpusId, questionnaireName }: ResponseScope) {
  return db
    .selectFrom('runs')
    .innerJoin('questionnaires', 'questionnaires.id', 'questionnaireId')
    .where('kind', '=', 'validation')
    .where('corpusId', '=', corpusId)
    .where('name', '=', questionnaireName);
}

export function latestValidation(db: Database, scope: ResponseScope) {
  return validations(db, scope)
    .select(['runs.id', 'inputs', 'result', 'runs.createdAt'])
    .orderBy('runs.id', 'desc')
    .limit(1)
    .$narrowType<{ inputs: Record<string, unknown> }>()
    .executeTakeFirst();
}

/** Worst first. */
export function raterQualitiesOf(db: Database, runId: number, questionId: number) {
  return db
    .selectFrom('raterQualities')
    .innerJoin('raters', 'raters.id', 'raterId')
    .select(['externalId as rater', 'platform', 'ratings', 'used', 'quality'])
    .where('runId', '=', runId)
    .where('questionId', '=', questionId)
    .orderBy('quality')
    .orderBy('externalId')
    .execute();
}
