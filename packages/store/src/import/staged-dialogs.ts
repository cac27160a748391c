import { sql } from 'kysely';
import { given } from '../bulk.ts';
import type { Database } from '../database.ts';
import type { Origin } from './imports.ts';

/** `meta` and `turns` are JSON text. */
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
}

export async function stageDialogs(
  db: Database,
  importId: number,
  dialogs: readonly StagedDialog[],
): Promise<void> {
  const rows = given(dialogs, {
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
  });
  await sql`
    with page as (select nextval('transcripts_id_seq') as id, * from ${rows}),
    written as (
      insert into transcripts (id, turns) overriding system value select id, turns from page)
    insert into staged_dialogs
    select ${importId}, id, file, line,
      external_id, system, user_id, meta, task_success, turn_count, digest, started_at::timestamptz, task
    from page`.execute(db);
}

/** Adds the first staged dialog of each id that the corpus lacks. The caller holds the corpus. */
export async function publishDialogs(
  db: Database,
  importId: number,
  corpusId: number,
): Promise<number> {
  const { numAffectedRows } = await sql`
    insert into dialogs
      (id, corpus_id, external_id, system, user_id, meta, task_success, turn_count, digest,
        started_at, task)
    select id, ${corpusId}, external_id, system, user_id, meta, task_success, turn_count, digest,
      started_at, task
    from staged_dialogs where import_id = ${importId}
    order by id
    on conflict (corpus_id, external_id) do nothing`.execute(db);
  return Number(numAffectedRows);
}

/** Drops the transcripts whose id was taken, and returns those that had other content. */
export async function dropUnpublishedDialogs(
  db: Database,
  importId: number,
  corpusId: number,
): Promise<(Origin & { externalId: string })[]> {
  const { rows } = await sql<Origin & { externalId: string }>`
    with unpublished as (
      select s.id, s.file, s.line, s.external_id, s.digest <> d.digest as differs
      from staged_dialogs s
      join dialogs d on d.corpus_id = ${corpusId} and d.external_id = s.external_id
      where s.import_id = ${importId} and d.id <> s.id),
    dropped as (delete from transcripts where id in (select id from unpublished))
    select file, line, external_id from unpublished where differs order by id`.execute(db);
  return rows;
}
