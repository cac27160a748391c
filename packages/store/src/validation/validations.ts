import { createHash } from 'node:crypto';
import type { Selectable } from 'kysely';
import { insertRows, vacuum } from '../bulk.ts';
import { atomically, type Database, lock, type Tables } from '../database.ts';
import { insertRun, latestRun, type NewRun, type RunScope, runsOf } from '../runs.ts';

/** A row without its run. JSON columns are text, and undefined stands for null. */
type NewRow<Table extends keyof Tables, Row = Selectable<Tables[Table]>> = {
  readonly [Column in Exclude<keyof Row, 'runId'>]:
    | (NonNullable<Row[Column]> extends object ? string : Row[Column])
    | (null extends Row[Column] ? undefined : never);
};

/** All that one validation writes. */
export interface ValidationRows {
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

const tables = Object.keys(columns) as (keyof ValidationRows)[];

/**
 * Puts a validation in place of the one before, in one transaction, and returns its run. If it
 * came out the same, the earlier run stays, so that what was built on that run stays current.
 */
export function replaceValidation(
  db: Database,
  scope: RunScope,
  run: Omit<NewRun, 'kind'>,
  made: ValidationRows,
): Promise<number> {
  const digest = digestOf([run, ...tables.flatMap((table) => made[table] as readonly object[])]);
  return atomically(db, async (db) => {
    await lockValidations(db, scope.corpus.id);
    const latest = await latestRun(db, scope, 'validation');
    if (latest?.inputs.digest === digest) return latest.id;

    const inputs = { ...run.inputs, digest };
    const runId = await insertRun(db, scope, { ...run, kind: 'validation', inputs });
    for (const table of tables) {
      await db
        .deleteFrom(table)
        .where('runId', 'in', runsOf(db, scope, 'validation').select('runs.id'))
        .execute();
      const rows: object[] = made[table].map((row) => ({ ...row, runId }));
      await insertRows(db, table, { ...columns[table], runId: 'integer' }, rows);
    }
    return runId;
  });
}

/** Until the transaction ends, nobody else stores a validation of the corpus. */
export function lockValidations(db: Database, corpusId: number): Promise<void> {
  return lock(db, `validation ${corpusId}`);
}

const VACUUM_FROM_RATINGS = 1000;

/** Call after a validation's transaction, to free the room of the rows that it has replaced. */
export async function tidyValidations(db: Database, ratings: number): Promise<void> {
  if (ratings >= VACUUM_FROM_RATINGS) await vacuum(db, ...tables);
}

function digestOf(values: readonly object[]): string {
  const hash = createHash('sha256');
  for (const value of values) hash.update(JSON.stringify(value));
  return hash.digest('hex');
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
