import { sql } from 'kysely';
import { idsFrom, insertRows } from '../bulk.ts';
import type { Database } from '../database.ts';

/** What a dialog without an id of its own held at one time. */
export interface KnownContent {
  readonly externalId: string;
  readonly content: number;
  readonly words: number;
  /** The file that brought it. Empty where that is not known. */
  readonly source: string;
}

/** Oldest first. */
export function knownContents(db: Database, corpusId: number): Promise<KnownContent[]> {
  return db
    .selectFrom('unnamedDialogs')
    .select(['externalId', 'content', 'words', 'source'])
    .where('corpusId', '=', corpusId)
    .orderBy('position')
    .execute();
}

export function rememberContents(
  db: Database,
  corpusId: number,
  contents: readonly KnownContent[],
): Promise<void> {
  return insertRows(
    db,
    'unnamedDialogs',
    { corpusId: 'integer', externalId: 'text', content: 'float8', words: 'float8', source: 'text' },
    contents.map((content) => ({ corpusId, ...content })),
  );
}

/** The row ids of the dialogs that are named after their digest, and have no known content. */
export function unrememberedDialogs(db: Database, corpusId: number): Promise<number[]> {
  return idsFrom(db, unremembered(corpusId));
}

export async function hasContentsOfUnknownSource(db: Database, corpusId: number): Promise<boolean> {
  const { rows } = await sql`
    select where exists (${unremembered(corpusId)})
      or exists (select from unnamed_dialogs where corpus_id = ${corpusId} and source = '')
  `.execute(db);
  return rows.length > 0;
}

function unremembered(corpusId: number) {
  // A join would be planned for the few rows that `starts_with` is thought to leave.
  return sql`
    select (select id from dialogs where corpus_id = ${corpusId} and external_id = rest.external_id)
    from (
      select external_id from dialogs
      where corpus_id = ${corpusId} and starts_with(external_id, left(encode(digest, 'hex'), 16))
      except select external_id from unnamed_dialogs where corpus_id = ${corpusId}) as rest`;
}
