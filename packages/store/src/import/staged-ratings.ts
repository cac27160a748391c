import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf, idsFrom, insertRows, unnested } from '../bulk.ts';
import type { Database } from '../database.ts';
import { PSEUDONYM } from '../export/ratings.ts';
import type { StoredQuestionnaire } from '../questionnaires.ts';
import type { Origin } from './imports.ts';

interface StagedRating extends Origin {
  readonly importId: number;
  /** Of two ratings in conflict, the one with the lower position stays. */
  readonly position: number;
  readonly key: string;
  readonly platform: string;
  readonly rater?: string;
  readonly platformStatus?: string;
  readonly approvalRate?: number;
  readonly approvalCount?: number;
  readonly totalSeconds?: number;
  /** Seconds since 1970. */
  readonly submittedAt?: number;
  readonly dialogId: number;
  /** 0 for the dialog as a whole. */
  readonly turn: number;
  readonly otherDialogId?: number;
  /** Its place in the questionnaire, from 1. */
  readonly question: number;
  readonly value: number | null;
  readonly text: string | null;
  readonly workSeconds?: number;
  readonly handPicked?: boolean;
}

export function stageRatings(db: Database, ratings: readonly StagedRating[]): Promise<void> {
  return insertRows(
    db,
    'stagedRatings',
    {
      importId: 'integer',
      position: 'integer',
      file: 'integer',
      line: 'integer',
      key: 'text',
      platform: 'text',
      rater: 'text',
      platformStatus: 'text',
      approvalRate: 'float8',
      approvalCount: 'integer',
      totalSeconds: 'float8',
      submittedAt: 'float8',
      dialogId: 'integer',
      turn: 'integer',
      otherDialogId: 'integer',
      question: 'integer',
      value: 'float8',
      text: 'text',
      workSeconds: 'float8',
      handPicked: 'boolean',
    },
    ratings,
  );
}

interface StagedRatings {
  readonly importId: number;
  readonly corpusId: number;
  readonly questionnaire: StoredQuestionnaire;
}

export interface UnknownRating {
  readonly key: string;
  readonly dialogId: string;
  readonly turn: number;
  readonly otherDialogId?: string | null;
  readonly question: string;
  /** Tells apart the files that brought such ratings. `file` is the name, where it is kept. */
  readonly source: string;
  readonly file: string | null;
}

/** The ratings that files have brought without naming their raters. */
export async function unknownRatings(db: Database, { corpusId, questionnaire }: StagedRatings) {
  const { rows } = await sql<UnknownRating>`
    select distinct on (a.id) key, d.external_id as dialog_id, q.name as question, r.turn,
      (select external_id from dialogs where id = r.other_dialog_id) as other_dialog_id,
      concat(a.import_id, '.', import_file) as source, files[coalesce(import_file, 0) + 1] as file
    from assignments a
    join imports i on i.id = a.import_id
    join ratings r on r.assignment_id = a.id
    join dialogs d on d.id = r.dialog_id
    join questions q on q.id = r.question_id
    where a.corpus_id = ${corpusId} and rater_id is null and key like 'import:%:%'
      and q.questionnaire_name = ${questionnaire.id}
    order by a.id`.execute(db);
  return rows;
}

export async function rekeyStagedRatings(
  db: Database,
  { importId }: StagedRatings,
  changes: readonly { readonly oldKey: string; readonly newKey: string }[],
): Promise<void> {
  await sql`
    update staged_ratings set key = new_key
    from ${unnested(changes, { oldKey: 'text', newKey: 'text' })}
    where import_id = ${importId} and key = old_key`.execute(db);
}

export function handPickedDialogs(db: Database, { importId }: StagedRatings): Promise<number[]> {
  return idsFrom(
    db,
    sql`select distinct id from staged_ratings, unnest(array[dialog_id, other_dialog_id]) as id
      where import_id = ${importId} and hand_picked and id is not null`,
  );
}

/** Adds the staged ratings that are new, and returns how many. The caller holds the corpus. */
export async function publishRatings(db: Database, staged: StagedRatings): Promise<number> {
  await dropOwnExports(db, staged);
  await dropRatingsOfShorterTexts(db, staged);
  await publishAssignments(db, staged);
  const { numAffectedRows } = await sql`
    insert into ratings (assignment_id, dialog_id, question_id, value, text, work_seconds, import_id,
      turn, other_dialog_id)
    select assignment_id, dialog_id, question_id, value, text, work_seconds, import_id,
      turn, other_dialog_id
    from ${stagedWithKeys(staged)}
    order by position
    on conflict do nothing`.execute(db);
  return Number(numAffectedRows);
}

const SAME_RATING = sql`(r.turn, r.value, r.text) is not distinct from (s.turn, s.value, s.text)`;

/**
 * An export with pseudonyms, imported where it came from, must not double the ratings. Nor must a
 * file whose rater "1.0" release 0.1.0 stored under that name.
 */
async function dropOwnExports(db: Database, staged: StagedRatings): Promise<void> {
  await sql`
    delete from staged_ratings s
    where import_id = ${staged.importId} and (starts_with(rater, ${PSEUDONYM})
      or rater || '.0' in (select external_id from raters where external_id like '%.0')) and exists (
      select from ratings r join assignments a on a.id = r.assignment_id
      join raters on raters.id = a.rater_id
      where r.dialog_id = s.dialog_id and r.question_id = ${questionIdOf(staged)}
        and (${PSEUDONYM} || a.rater_id = s.rater or raters.external_id = s.rater || '.0')
        and ${SAME_RATING} and r.other_dialog_id is not distinct from s.other_dialog_id)
  `.execute(db);
}

/** A file that is imported again after a dialog has grown still speaks of the shorter text. */
async function dropRatingsOfShorterTexts(db: Database, staged: StagedRatings): Promise<void> {
  await sql`
    delete from staged_ratings s
    using outgrown_dialogs o
    join dialogs d using (corpus_id, external_id)
    join ratings r on r.dialog_id = o.dialog_id
    join assignments a on a.id = r.assignment_id
    where o.corpus_id = ${staged.corpusId} and s.import_id = ${staged.importId}
      and s.dialog_id = d.id and r.question_id = ${questionIdOf(staged)}
      and (s.key = a.key or s.rater = ${PSEUDONYM} || a.rater_id)
      and ${SAME_RATING}`.execute(db);
}

async function publishAssignments(db: Database, staged: StagedRatings): Promise<void> {
  const { importId, corpusId, questionnaire } = staged;
  await sql`
    insert into raters (platform, external_id)
    select distinct platform, rater from staged_ratings
    where import_id = ${importId} and rater is not null
    order by platform, rater
    on conflict do nothing`.execute(db);
  await sql`
    insert into assignments (corpus_id, questionnaire_id, key, rater_id, import_id, platform_status,
      approval_rate, approval_count, work_seconds, submitted_at, import_file)
    select ${corpusId}, ${questionnaire.rowId}, key, raters.id, import_id, platform_status,
      approval_rate, approval_count, total_seconds, to_timestamp(submitted_at), file
    from staged_ratings s
    left join raters on raters.platform = s.platform and raters.external_id = s.rater
    where import_id = ${importId} and position in (
      select min(position) from staged_ratings where import_id = ${importId} group by key)
    order by position
    on conflict do nothing`.execute(db);
}

/** A later results file may show a decision. Approval is final: a rejection can be reversed. */
export async function updateDecisions(db: Database, staged: StagedRatings): Promise<number> {
  const { numAffectedRows } = await sql`
    update assignments a set platform_status = decided.status
    from (
      select key, min(platform_status) as status from staged_ratings
      where import_id = ${staged.importId} and platform_status in ('approved', 'rejected')
      group by key) as decided
    where a.corpus_id = ${staged.corpusId} and a.key = decided.key and a.import_id is not null
      and coalesce(a.platform_status, '') not in ('approved', decided.status)`.execute(db);
  return Number(numAffectedRows);
}

export interface RatingConflict extends Origin {
  readonly dialog: string;
  readonly turn: number;
  readonly rater: string | null;
  readonly question: string;
  readonly stored: Answer;
  readonly given: Answer;
}

/** After publishing: the staged ratings whose place another value holds. */
export async function conflictingRatings(
  db: Database,
  staged: StagedRatings,
): Promise<RatingConflict[]> {
  const { rows } = await sql<RatingConflict>`
    select file, line, d.external_id as dialog, turn, rater, q.name as question,
      coalesce(r.value::text, r.text) as stored, coalesce(staged.value::text, staged.text) as given
    from ${stagedWithKeys(staged)}
    join ratings r using (assignment_id, dialog_id, question_id, turn)
    join dialogs d on d.id = r.dialog_id
    join questions q on q.id = r.question_id
    where (r.value, r.text, r.other_dialog_id)
      is distinct from (staged.value, staged.text, staged.other_dialog_id)
    order by position`.execute(db);
  return rows;
}

function stagedWithKeys(staged: StagedRatings) {
  // The table's statistics predate the assignments just added, so a join could be planned badly.
  return sql`(
    select s.*, ${questionIdOf(staged)} as question_id,
      (select id from assignments a where a.corpus_id = ${staged.corpusId} and a.key = s.key)
        as assignment_id
    from staged_ratings s where s.import_id = ${staged.importId}) as staged`;
}

/** Of the staged rating `s`. */
function questionIdOf({ questionnaire }: StagedRatings) {
  const questionIds = questionnaire.questions.map(({ rowId }) => rowId);
  return sql`(${arrayOf('integer', questionIds)})[s.question]`;
}
