import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** Picks responses by what the user sees of them. All given parts must match. */
export interface ResponseFilter {
  readonly rater?: string;
  readonly dialog?: string;
  readonly assignment?: number;
  /** Those that the latest validation excluded by this rule. */
  readonly rule?: string;
}

export interface ResponseScope {
  readonly corpusId: number;
  readonly questionnaireName: string;
}

/** The assignment and dialog of each response that matches. */
export function matching({ corpusId, questionnaireName }: ResponseScope, filter: ResponseFilter) {
  const { rater, dialog, assignment, rule } = filter;
  const conditions = [
    sql`assignments.corpus_id = ${corpusId} and questionnaires.name = ${questionnaireName}`,
    rater !== undefined && sql`rater_id in (select id from raters where external_id = ${rater})`,
    dialog !== undefined &&
      sql`dialog_id = (
        select id from dialogs where corpus_id = ${corpusId} and external_id = ${dialog})`,
    assignment !== undefined && sql`assignment_id = ${assignment}`,
    rule !== undefined &&
      sql`(assignment_id, dialog_id) in (
        select assignment_id, dialog_id from verdicts where rule = ${rule})`,
  ].filter((condition) => condition !== false);
  return sql`
    select distinct assignment_id, dialog_id from ratings
    join assignments on assignments.id = assignment_id
    join questionnaires on questionnaires.id = questionnaire_id
    where ${sql.join(conditions, sql` and `)}`;
}

export interface ListedVerdict {
  readonly assignment: number;
  readonly dialog: string;
  readonly rater: string | null;
  readonly rule: string;
  readonly reason: string;
  readonly evidence: Record<string, unknown>;
}

export async function listVerdicts(
  db: Database,
  scope: ResponseScope,
  filter: ResponseFilter,
): Promise<ListedVerdict[]> {
  const { rows } = await sql<ListedVerdict>`
    select assignment_id as assignment, dialogs.external_id as dialog, raters.external_id as rater,
      rule, reason, evidence
    from verdicts
    join dialogs on dialogs.id = dialog_id
    join assignments on assignments.id = assignment_id
    left join raters on raters.id = rater_id
    where (assignment_id, dialog_id) in (${matching(scope, filter)})
    order by assignment_id, dialog_id, rule`.execute(db);
  return rows;
}
