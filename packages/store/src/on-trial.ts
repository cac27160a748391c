import type { Database } from './database.ts';

/** Runs `work` in a transaction that is always rolled back. */
export async function onTrial<Result>(
  db: Database,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  const trial = await db.startTransaction().execute();
  try {
    return await work(trial);
  } finally {
    await trial.rollback().execute();
  }
}
