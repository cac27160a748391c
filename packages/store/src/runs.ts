// Runs, and the fingerprints that tell when they are stale. 015-fingerprints.sql defines these.

import { sql } from 'kysely';
import { type Database, onlyRow } from './database.ts';

export type RunKind = 'validation' | 'training' | 'labelling';

export interface RunScope {
  readonly corpus: { readonly id: number };
  readonly questionnaire: { readonly id: string; readonly rowId: number };
}

export interface NewRun {
  readonly kind: RunKind;
  readonly settings: object;
  readonly seed?: number;
  readonly inputs: object;
  readonly result: object;
}

export type Fingerprint = Readonly<Record<string, string | number | null>>;

export async function insertRun(db: Database, scope: RunScope, run: NewRun): Promise<number> {
  const { id } = await db
    .insertInto('runs')
    .values({
      ...run,
      corpusId: scope.corpus.id,
      questionnaireId: scope.questionnaire.rowId,
      settings: JSON.stringify(run.settings),
      inputs: JSON.stringify(run.inputs),
      result: JSON.stringify(run.result),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

/** Of any version of the questionnaire. */
export function latestRun(db: Database, scope: RunScope, ...kinds: RunKind[]) {
  return runsOf(db, scope, ...kinds)
    .select(['runs.id', 'kind', 'settings', 'seed', 'inputs', 'result', 'runs.createdAt'])
    .orderBy('runs.id', 'desc')
    .limit(1)
    .$narrowType<{ inputs: Fingerprint }>()
    .executeTakeFirst();
}

export function runsOf(db: Database, { corpus, questionnaire }: RunScope, ...kinds: RunKind[]) {
  return db
    .selectFrom('runs')
    .innerJoin('questionnaires', 'questionnaires.id', 'questionnaireId')
    .where('kind', 'in', kinds)
    .where('corpusId', '=', corpus.id)
    .where('name', '=', questionnaire.id);
}

export async function fingerprintOf(
  db: Database,
  kind: 'validation' | 'labelling',
  { corpus, questionnaire }: RunScope,
): Promise<Fingerprint> {
  const { inputs } = await db
    .selectNoFrom(
      sql<Fingerprint>`${sql.raw(kind)}_inputs(${corpus.id}, ${questionnaire.rowId})`.as('inputs'),
    )
    .executeTakeFirstOrThrow();
  return inputs;
}

/** The keys of each fingerprint that have changed since its run. */
export interface ChangedInputs {
  readonly validation: readonly string[];
  readonly labelling: readonly string[];
}

export async function changedInputs(db: Database, scope: RunScope): Promise<ChangedInputs> {
  const query = sql<ChangedInputs>`
    select validation_lacks as validation, labelling_lacks as labelling
    from staleness(${scope.corpus.id}, ${scope.questionnaire.rowId})`;
  return onlyRow(db, query);
}

export async function storeSettingsFingerprint(
  db: Database,
  parts: Record<'rules' | 'learners', string>,
): Promise<void> {
  // Read first, so that a role which may only read gets this far.
  const stored = await db.selectFrom('settingsFingerprint').selectAll().executeTakeFirstOrThrow();
  if (stored.rules === parts.rules && stored.learners === parts.learners) return;
  await db.updateTable('settingsFingerprint').set(parts).execute();
}
