import { sql } from 'kysely';
import { atomically, type Database } from '../database.ts';
import type { OverrideDecision } from '../tables/validation.ts';
import { matching, type ResponseFilter, type ResponseScope } from './verdicts.ts';

export interface Ruling {
  /** Null hands the responses back to the rules. */
  readonly decision: OverrideDecision | null;
  readonly note?: string | undefined;
  /** A ruling on a rater leaves those on single responses in place. */
  readonly keepSingle?: boolean | undefined;
}

/** Returns how many responses it covers now. One that names only a rater covers later ones too. */
export function setOverrides(
  db: Database,
  scope: ResponseScope,
  filter: ResponseFilter,
  ruling: Ruling,
): Promise<number> {
  const { rater, dialog, assignment, rule } = filter;
  const isStanding = rater !== undefined && (dialog ?? assignment ?? rule) === undefined;
  const covered = sql`
    select * from (${matching(scope, filter)}) as matched
    where ${ruling.decision !== null}
      or (assignment_id, dialog_id) in (select assignment_id, dialog_id from overrides)`;

  return atomically(db, async (db) => {
    const { rows } = await sql<{ responses: number }>`
      select count(*) as responses from (${covered}) as covered`.execute(db);
    if (isStanding) await overrideRater(db, scope, rater, ruling);
    else {
      await sql`
        insert into response_overrides (assignment_id, dialog_id, decision, note)
        select *, ${ruling.decision}, ${ruling.note ?? null} from (${covered}) as covered
        on conflict (assignment_id, dialog_id)
        do update set decision = excluded.decision, note = excluded.note`.execute(db);
    }
    return rows[0]?.responses ?? 0;
  });
}

/** Takes the place of the earlier decisions on the rater's work. */
async function overrideRater(db: Database, scope: ResponseScope, rater: string, ruling: Ruling) {
  const { corpusId, questionnaireName } = scope;
  const responses = matching(scope, { rater });
  await sql`
    delete from response_overrides where (assignment_id, dialog_id) in (${responses})
      and (decision is null or ${!ruling.keepSingle})`.execute(db);
  await sql`
    delete from rater_overrides using raters
    where (corpus_id, questionnaire_name) = (${corpusId}, ${questionnaireName})
      and raters.id = rater_id and external_id = ${rater}`.execute(db);
  if (ruling.decision === null) return;
  await sql`
    insert into rater_overrides (corpus_id, questionnaire_name, rater_id, decision, note)
    select distinct corpus_id, ${questionnaireName}, rater_id, ${ruling.decision}, ${ruling.note ?? null}
    from assignments where id in (select assignment_id from (${responses}) as responses)`.execute(
    db,
  );
}

export function overridesIn(db: Database, corpusId: number) {
  return db
    .selectFrom('overrides')
    .innerJoin('dialogs', 'dialogs.id', 'dialogId')
    .select(['assignmentId', 'dialogId', 'decision', 'note'])
    .where('corpusId', '=', corpusId)
    .execute();
}
