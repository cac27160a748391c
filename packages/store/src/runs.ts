import type { Database } from './database.ts';

export type RunKind = 'validation' | 'training';

export interface NewRun {
  readonly kind: RunKind;
  readonly corpusId: number;
  readonly questionnaireId: number;
  readonly settings: object;
  readonly seed?: number;
  readonly inputs: object;
  readonly result: object;
}

export async function insertRun(db: Database, run: NewRun): Promise<number> {
  const { id } = await db
    .insertInto('runs')
    .values({
      ...run,
      settings: JSON.stringify(run.settings),
      inputs: JSON.stringify(run.inputs),
      result: JSON.stringify(run.result),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}
