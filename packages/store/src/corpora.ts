import type { Database } from './database.ts';
import { lock } from './database.ts';

export interface Corpus {
  readonly id: number;
  readonly name: string;
}

export function listCorpora(db: Database): Promise<Corpus[]> {
  return db.selectFrom('corpora').select(['id', 'name']).orderBy('name').execute();
}

/** Finds or creates the corpus. In a transaction, others who do the same wait for its end. */
export async function claimCorpus(db: Database, name: string): Promise<Corpus> {
  await lock(db, `corpus ${name}`);
  const found = (await listCorpora(db)).find((corpus) => corpus.name === name);
  return (
    found ??
    db.insertInto('corpora').values({ name }).returning(['id', 'name']).executeTakeFirstOrThrow()
  );
}
