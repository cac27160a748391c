import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { answerColumns } from '../answer-columns.ts';
import { insertRows, unnested } from '../bulk.ts';
import { atomically, type Database } from '../database.ts';
import type { StoredQuestionnaire } from '../questionnaires.ts';

/** The two kinds of answer that the user can declare to be true. */
export type AnswerKind = 'gold' | 'settled';

const tables = { gold: 'goldAnswers', settled: 'settledAnswers' } as const;

/** By question id, then by dialog. Questions without any are left out. */
export async function knownAnswers(
  db: Database,
  kind: AnswerKind,
  corpusId: number,
  { questions }: StoredQuestionnaire,
): Promise<Map<string, Map<number, Answer>>> {
  const rows = await db
    .selectFrom(tables[kind])
    .innerJoin('dialogs', 'dialogs.id', 'dialogId')
    .select(['dialogId', 'questionId', 'value', 'text'])
    .where('corpusId', '=', corpusId)
    .orderBy('dialogId')
    .execute();
  const answers = new Map<string, Map<number, Answer>>();
  for (const { id, rowId } of questions) {
    const own = rows.filter(({ questionId }) => questionId === rowId);
    if (own.length === 0) continue;
    answers.set(id, new Map(own.map((row) => [row.dialogId, (row.value ?? row.text) as Answer])));
  }
  return answers;
}

export interface KnownAnswer {
  readonly dialogId: number;
  readonly questionId: number;
  readonly answer: Answer;
}

/** A dialog has one known answer to a question, so each replaces one of either kind. */
export function storeKnownAnswers(
  db: Database,
  kind: AnswerKind,
  answers: readonly KnownAnswer[],
): Promise<void> {
  const keys = { dialogId: 'integer', questionId: 'integer' } as const;
  const rows = answers.map(({ answer, ...key }) => ({ ...key, ...answerColumns(answer) }));
  return atomically(db, async (db) => {
    for (const table of Object.values(tables)) {
      await sql`
        delete from ${sql.table(table)}
        where (dialog_id, question_id) in (select * from ${unnested(rows, keys)})`.execute(db);
    }
    await insertRows(db, tables[kind], { ...keys, value: 'float8', text: 'text' }, rows);
  });
}

/** Returns whether there was one. */
export async function withdrawAnswer(
  db: Database,
  kind: AnswerKind,
  { dialogId, questionId }: { dialogId: number; questionId: number },
): Promise<boolean> {
  const { numDeletedRows } = await db
    .deleteFrom(tables[kind])
    .where('dialogId', '=', dialogId)
    .where('questionId', '=', questionId)
    .executeTakeFirstOrThrow();
  return numDeletedRows > 0;
}
