import { type FormAnswers, type Posted, readAnswers } from '@dialometer/crowd/form/answers';
import { fieldsOf } from '@dialometer/crowd/form/fields';
import { answerColumns } from '@dialometer/store/answer-columns';
import { itemsOfHit } from '@dialometer/store/batches/hits';
import type { Database } from '@dialometer/store/database';
import type { StoredQuestion, StoredQuestionnaire } from '@dialometer/store/questionnaires';
import { type FinishedWork, recordWork } from '@dialometer/store/rating/finished-work';
import type { AnsweredDialog } from '@dialometer/store/tables/leases';

interface PostedWork extends Omit<FinishedWork, 'answered'> {
  /** The version that the HIT was published with. */
  readonly questionnaire: StoredQuestionnaire;
  readonly fields: Posted;
}

/** Stores the answers to a HIT that was done on one page, and says whether they were new. */
export async function recordPostedWork(db: Database, work: PostedWork): Promise<boolean> {
  const { questionnaire, fields, workSeconds } = work;
  const items = await itemsOfHit(db, work.hitId);
  const answered = items.map((item) => ({
    ...answeredDialog(item.dialogId, readAnswers(fieldsOf(questionnaire.questions, item), fields)),
    seconds: workSeconds && workSeconds / items.length,
  }));
  return recordWork(db, { ...work, answered });
}

export function answeredDialog(
  dialogId: number,
  reading: FormAnswers<StoredQuestion>,
): AnsweredDialog {
  return {
    dialogId,
    ratings: reading.answers.map(({ question, answer }) => ({
      questionId: question.rowId,
      ...answerColumns(answer),
    })),
    invalid: [...reading.problems.values()].filter((problem) => problem === 'invalid').length,
    check: reading.check,
    checkAnswer: reading.check === 'failed' ? reading.checkAnswer : undefined,
  };
}
