import { sql } from 'kysely';
import { type Database, onlyRow } from '../database.ts';
import type { TargetKey } from '../target-key.ts';

/** On one question: the labels that the owner gave, and the ratings kept whatever the rules say. */
export type DecisionCounts = Record<'settled' | 'gold' | 'kept', number>;

export async function decisionCounts(db: Database, { corpusId, questionId }: TargetKey) {
  const countIn = (table: string, condition = sql`true`) => sql`(
    select count(*) from ${sql.raw(table)} join dialogs on dialogs.id = dialog_id
    where corpus_id = ${corpusId} and question_id = ${questionId} and ${condition})`;
  const query = sql<DecisionCounts>`
    select ${countIn('settled_answers')} as settled, ${countIn('gold_answers')} as gold,
      ${countIn('overrides join ratings using (assignment_id, dialog_id)', sql`decision = 'use'`)} as kept`;
  return onlyRow(db, query);
}
