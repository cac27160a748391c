import { sql } from 'kysely';
import { arrayOf, unnested } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { DialogRow } from '../dialogs.ts';
import type { Origin } from './imports.ts';

/** `meta`, `turns` and `aliases` are JSON text. */
export interface StagedDialog extends Origin {
  readonly externalId: string;
  readonly system: string;
  readonly userId: string | undefined;
  /** ISO 8601. */
  readonly startedAt?: string | undefined;
  readonly task?: string | undefined;
  readonly meta: string | undefined;
  readonly taskSuccess: boolean | undefined;
  readonly turnCount: number;
  readonly digest: Buffer;
  readonly turns: string;
  readonly aliases?: string | undefined;
  readonly isExcerpt?: boolean | undefined;
  readonly featureSet?: string;
  readonly encodedFeatures?: Uint8Array;
}

/** An import in its last transaction, which holds the corpus. */
export interface Publishing {
  readonly importId: number;
  readonly corpusId: number;
}

const COLUMNS = sql`external_id, system, user_id, task, meta, task_success, turn_count, digest`;

/** Encodes the dialogs, and returns the function that stages them. */
export function dialogStager(importId: number, dialogs: readonly StagedDialog[]) {
  const rows = unnested(dialogs, {
    file: 'integer',
    line: 'integer',
    externalId: 'text',
    system: 'text',
    userId: 'text',
    startedAt: 'text',
    task: 'text',
    meta: 'jsonb',
    taskSuccess: 'boolean',
    turnCount: 'integer',
    digest: 'bytea',
    turns: 'json',
    aliases: 'jsonb',
    isExcerpt: 'boolean',
    featureSet: 'text',
    encodedFeatures: 'bytea',
  });
  const statement = sql`
    with page as (select nextval('transcripts_id_seq') as id, * from ${rows}),
    written as (
      insert into transcripts (id, turns) overriding system value select id, turns from page),
    described as (
      insert into features (dialog_id, feature_set, encoded)
      select id, feature_set, encoded_features from page where feature_set is not null)
    insert into staged_dialogs (import_id, id, file, line, started_at, aliases, is_excerpt, ${COLUMNS})
    select ${importId}, id, file, line, started_at::timestamptz, aliases, is_excerpt is true, ${COLUMNS}
    from page`;
  return async (db: Database) => void (await statement.execute(db));
}

/** The table has no index, so a join that takes it to be empty needs quadratic time. */
export async function analyzeStagedDialogs(db: Database): Promise<void> {
  await sql`analyze staged_dialogs (import_id)`.execute(db);
}

/** Gives staged dialogs other ids, and drops those that get none. */
export async function renameStagedDialogs(
  db: Database,
  { importId }: Publishing,
  changes: readonly { readonly oldId: string; readonly newId: string | null }[],
): Promise<void> {
  await sql`
    with changes as (select * from ${unnested(changes, { oldId: 'text', newId: 'text' })}),
    renamed as (
      update staged_dialogs set external_id = new_id from changes
      where import_id = ${importId} and external_id = old_id and new_id is not null),
    dropped as (
      delete from staged_dialogs using changes
      where import_id = ${importId} and external_id = old_id and new_id is null returning id)
    delete from transcripts where id in (select id from dropped)`.execute(db);
}

/** A dialog that the corpus has under one of its aliases keeps the id that it has there. */
export async function adoptStoredIds(db: Database, { importId, corpusId }: Publishing) {
  const isStored = (id: string) =>
    sql`(select true from dialogs where corpus_id = ${corpusId} and external_id = ${sql.ref(id)})`;
  const storedAlias = sql`(
    select alias from jsonb_to_recordset(aliases) as other (kind text, alias text)
    where kind = 'dialog' and ${isStored('alias')} limit 1)`;
  await sql`
    update staged_dialogs s set external_id = ${storedAlias},
      aliases = aliases || jsonb_build_object('kind', 'dialog', 'alias', external_id)
    where import_id = ${importId} and aliases is not null
      and ${isStored('s.external_id')} is null and ${storedAlias} is not null`.execute(db);
}

/** Adds the first staged dialog of each id that the corpus lacks. */
export async function publishDialogs(db: Database, { importId, corpusId }: Publishing) {
  const { numAffectedRows } = await sql`
    insert into dialogs (id, corpus_id, started_at, ${COLUMNS})
    select id, ${corpusId}, started_at, ${COLUMNS}
    from staged_dialogs where import_id = ${importId}
    order by id
    on conflict (corpus_id, external_id) do nothing`.execute(db);
  return Number(numAffectedRows);
}

export async function publishAliases(db: Database, { importId, corpusId }: Publishing) {
  await sql`
    insert into aliases (corpus_id, kind, alias, external_id)
    select ${corpusId}, kind, alias, external_id
    from staged_dialogs, jsonb_to_recordset(aliases) as other (kind text, alias text)
    where import_id = ${importId} and aliases is not null and (kind, alias) <> ('dialog', external_id)
    on conflict do nothing`.execute(db);
}

/** After publishing: each dialog whose id staged ones have too, followed by those, as row ids. */
export async function returningDialogs(db: Database, { importId, corpusId }: Publishing) {
  const { rows } = await sql<{ ids: [number, ...number[]] }>`
    select d.id || array_agg(s.id order by s.id) as ids
    from staged_dialogs s
    join dialogs d on d.corpus_id = ${corpusId} and d.external_id = s.external_id
    where s.import_id = ${importId} and d.id <> s.id
    group by d.id order by min(s.id)`.execute(db);
  return rows.map(({ ids }) => ids);
}

export interface VersionRow extends Origin, DialogRow {
  readonly id: number;
  readonly digest: Buffer;
  readonly otherUsers: string[];
  readonly isExcerpt: boolean;
  readonly fromFirstRelease: boolean;
}

/** Staged or stored dialogs by row id. One that was stored before this import has no origin. */
export async function dialogVersions(db: Database, rowIds: readonly number[]) {
  const wanted = sql`id = any(${arrayOf('integer', rowIds)})`;
  const { rows } = await sql<VersionRow>`
    select versions.*, turns from (
      select id, file, line, started_at, ${COLUMNS}, is_excerpt, false as from_first_release,
        array(
          select alias from jsonb_to_recordset(aliases) as other (kind text, alias text)
          where kind = 'user') as other_users
      from staged_dialogs where ${wanted}
      union all
      select id, null, null, started_at, ${COLUMNS}, false, from_first_release, '{}'
      from dialogs where ${wanted} and id not in (select id from staged_dialogs where ${wanted})
    ) as versions join transcripts using (id)`.execute(db);
  return new Map(rows.map((row) => [row.id, row]));
}

export async function dropStagedDialogs(db: Database, rowIds: readonly number[]): Promise<void> {
  const ids = arrayOf('integer', rowIds);
  await sql`
    with dropped as (delete from staged_dialogs where id = any(${ids}))
    delete from transcripts where id = any(${ids})`.execute(db);
}

/** Gives stored dialogs the start, task and user of staged ones, where they have none. */
export async function fillInDialogs(
  db: Database,
  pairs: readonly { readonly storedId: number; readonly stagedId: number }[],
): Promise<number> {
  const filled = sql`(coalesce(d.started_at, s.started_at), coalesce(d.task, s.task),
    coalesce(d.user_id, s.user_id))`;
  const { numAffectedRows } = await sql`
    update dialogs d set (started_at, task, user_id) = ${filled}
    from ${unnested(pairs, { storedId: 'integer', stagedId: 'integer' })}
    join staged_dialogs s on s.id = staged_id
    where d.id = stored_id and (d.started_at, d.task, d.user_id) is distinct from ${filled}`.execute(
    db,
  );
  return Number(numAffectedRows);
}

/**
 * Takes dialogs out of their corpus, to make room for longer ones. What was worked out from their
 * text goes. Those that people have seen or may be reading stay, with what they said.
 */
export async function retireDialogs(
  db: Database,
  { importId }: Publishing,
  rowIds: readonly number[],
) {
  const ids = arrayOf('integer', rowIds);
  const countIn = (table: string) =>
    sql`(select count(distinct dialog_id) from ${sql.table(table)} where dialog_id = any(${ids}))`;
  const { rows } = await sql<{ rated: number; scored: number }>`
    select ${countIn('ratings')} as rated, ${countIn('outside_scores')} as scored`.execute(db);
  const uses = ['ratings', 'staged_ratings', 'hit_dialogs', 'gold_answers', 'settled_answers'].map(
    (table) => sql`select dialog_id from ${sql.table(table)} where dialog_id = any(${ids})`,
  );
  for (const table of ['ratings', 'staged_ratings', 'hit_dialogs']) {
    uses.push(
      sql`select other_dialog_id from ${sql.table(table)} where other_dialog_id = any(${ids})`,
    );
  }
  await sql`delete from staged_dialogs where import_id = ${importId} and id = any(${ids})`.execute(
    db,
  );
  await sql`
    delete from transcripts
    where id in (select unnest(${ids}) except (${sql.join(uses, sql` union `)}))`.execute(db);
  await sql`
    insert into outgrown_dialogs (dialog_id, corpus_id, external_id)
    select id, corpus_id, external_id from dialogs where id = any(${ids})`.execute(db);
  await sql`update dialogs set corpus_id = null where id = any(${ids})`.execute(db);
  for (const table of ['features', 'predictions', 'outside_scores'])
    await sql`delete from ${sql.table(table)} where dialog_id = any(${ids})`.execute(db);
  return rows[0] as { rated: number; scored: number };
}
