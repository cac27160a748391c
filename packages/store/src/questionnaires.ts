import { isScaled, type Question, type Questionnaire } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import { arrayOf } from './bulk.ts';
import { type Database, withLock } from './database.ts';

/** `rowId` is the key that ratings and labels refer to. */
export type StoredQuestion = Question & { readonly rowId: number };

export interface StoredQuestionnaire extends Questionnaire {
  readonly rowId: number;
  readonly version: number;
  questions: StoredQuestion[];
}

export function targetOf({ questions, target }: StoredQuestionnaire): StoredQuestion {
  return questions.find(({ id }) => id === target) as StoredQuestion;
}

export async function questionnaireByRowId(
  db: Database,
  rowId: number,
): Promise<StoredQuestionnaire> {
  const { definition, version, questionIds } = await db
    .selectFrom('questionnaires')
    .select(['definition', 'version'])
    .select(
      sql<number[]>`array(
        select question_id from questionnaire_questions
        where questionnaire_id = questionnaires.id order by position)`.as('questionIds'),
    )
    .where('id', '=', rowId)
    .executeTakeFirstOrThrow();
  const questions = definition.questions.map((question, position) => ({
    ...question,
    rowId: questionIds[position] as number,
  }));
  return { ...definition, rowId, version, questions };
}

/** The current version of each questionnaire that the corpus has been used with. */
export async function questionnairesOf(
  db: Database,
  corpusId: number,
): Promise<StoredQuestionnaire[]> {
  const rows = await db
    .selectFrom('corpusQuestionnaires')
    .select('questionnaireId')
    .where('corpusId', '=', corpusId)
    .orderBy('name')
    .execute();
  return Promise.all(rows.map((row) => questionnaireByRowId(db, row.questionnaireId)));
}

/** The version that the corpus uses or, failing that, the newest one of this name. */
export async function findQuestionnaire(
  db: Database,
  corpusId: number,
  name: string,
): Promise<Questionnaire | undefined> {
  const { rows } = await sql<{ definition: Questionnaire }>`
    select definition from questionnaires q
    left join corpus_questionnaires c on c.questionnaire_id = q.id and c.corpus_id = ${corpusId}
    where q.name = ${name}
    order by c.corpus_id nulls last, version desc limit 1`.execute(db);
  return rows[0]?.definition;
}

/** Makes `definition` the corpus's current version, and stores it if it is new. */
export function adoptQuestionnaire(
  db: Database,
  corpusId: number,
  definition: Questionnaire,
): Promise<StoredQuestionnaire> {
  return withLock(db, 'questionnaires', async (db) => {
    const same = await db
      .selectFrom('questionnaires')
      .select('id')
      .where(sql<boolean>`definition = ${JSON.stringify(definition)}`)
      .executeTakeFirst();
    const questionnaireId = same?.id ?? (await insertVersion(db, definition));
    await db
      .insertInto('corpusQuestionnaires')
      .values({ corpusId, name: definition.id, questionnaireId })
      .onConflict((conflict) =>
        conflict.columns(['corpusId', 'name']).doUpdateSet({ questionnaireId }),
      )
      .execute();
    return questionnaireByRowId(db, questionnaireId);
  });
}

async function insertVersion(db: Database, definition: Questionnaire): Promise<number> {
  const name = definition.id;
  const { id: questionnaireId } = await db
    .insertInto('questionnaires')
    .values({
      name,
      version: sql`(select count(*) + 1 from questionnaires where name = ${name})`,
      definition: JSON.stringify(definition),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  for (const [position, question] of definition.questions.entries()) {
    const questionId = await findOrInsertQuestion(db, name, question);
    const isTarget = question.id === definition.target;
    const { goodFrom, goodUpTo } = isScaled(question) ? question : {};
    await db
      .insertInto('questionnaireQuestions')
      .values({ questionnaireId, questionId, position, isTarget, goodFrom, goodUpTo })
      .execute();
  }
  return questionnaireId;
}

async function findOrInsertQuestion(
  db: Database,
  questionnaireName: string,
  question: Question,
): Promise<number> {
  // Raters never see where good begins, so moving it does not make another question.
  const wording = JSON.stringify({ ...question, goodFrom: undefined, goodUpTo: undefined });
  const same = await db
    .selectFrom('questions')
    .select('id')
    .where('questionnaireName', '=', questionnaireName)
    .where(sql<boolean>`wording = ${wording}`)
    .executeTakeFirst();
  const insert = db
    .insertInto('questions')
    .values({ questionnaireName, name: question.id, wording });
  return (same ?? (await insert.returning('id').executeTakeFirstOrThrow())).id;
}

/** Ratings of questions that an earlier version of the questionnaire worded differently. */
export async function countSupersededRatings(
  db: Database,
  corpusId: number,
  { id, questions }: StoredQuestionnaire,
): Promise<number> {
  const current = questions.map(({ rowId }) => rowId);
  const { rows } = await sql<{ count: number }>`
    select count(*)::integer from questions
    join ratings on question_id = questions.id join dialogs on dialogs.id = dialog_id
    where questionnaire_name = ${id} and questions.id <> all(${arrayOf('integer', current)})
      and corpus_id = ${corpusId}`.execute(db);
  return rows[0]?.count ?? 0;
}
