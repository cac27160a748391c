import { sql } from 'kysely';
import { type Database, lock } from './database.ts';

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

export interface CorpusContents {
  readonly name: string;
  readonly dialogs: number;
  readonly turns: number;
  readonly systems: { readonly system: string; readonly dialogs: number }[];
  readonly ratings: number;
  readonly ratedDialogs: number;
  readonly questionnaires: string[];
}

export async function corpusContents(db: Database): Promise<CorpusContents[]> {
  const { rows } = await sql<CorpusContents>`
    select c.name, by_system.*, rated.*,
      array(select name from corpus_questionnaires where corpus_id = c.id order by name)
        as questionnaires
    from corpora c, lateral (
      select coalesce(sum(dialogs), 0) as dialogs, coalesce(sum(turns), 0) as turns,
        coalesce(json_agg(json_build_object('system', system, 'dialogs', dialogs) order by system),
          '[]') as systems
      from (
        select system, count(*) as dialogs, sum(turn_count) as turns
        from dialogs where corpus_id = c.id group by system) as systems
    ) as by_system, lateral (
      select count(*) as ratings, count(distinct dialog_id) as rated_dialogs
      from ratings join assignments a on a.id = assignment_id where a.corpus_id = c.id
    ) as rated
    order by c.name`.execute(db);
  return rows;
}
