import { subjectOf } from '@dialometer/core/questionnaire';
import { type Posted, readAnswers } from '@dialometer/crowd/form/answers';
import { type Field, fieldsOf, type Item } from '@dialometer/crowd/form/fields';
import { answerColumns } from '@dialometer/store/answer-columns';
import { itemsOfHit } from '@dialometer/store/batches/hits';
import type { Database } from '@dialometer/store/database';
import type { StoredQuestion, StoredQuestionnaire } from '@dialometer/store/questionnaires';
import { type FinishedWork, recordWork } from '@dialometer/store/rating/finished-work';
import type { AnsweredDialog, RatingKey } from '@dialometer/store/tables/leases';
import { withReplies } from './items.ts';

interface PostedWork extends Omit<FinishedWork, 'answered'> {
  /** The version that the HIT was published with. */
  readonly questionnaire: StoredQuestionnaire;
  readonly fields: Posted;
}

/** Stores the answers to a HIT that was done on one page, and says whether they were new. */
export async function recordPostedWork(db: Database, work: PostedWork): Promise<boolean> {
  const { questionnaire, fields, workSeconds } = work;
  const items = await withReplies(db, questionnaire, await itemsOfHit(db, work.hitId));
  const answered = items.map((item) => ({
    ...answeredDialog(item, fieldsOf(questionnaire.questions, item), fields).answered,
    seconds: workSeconds && workSeconds / items.length,
  }));
  return recordWork(db, { ...work, answered });
}

export function answeredDialog(
  item: Item,
  fields: readonly Field<StoredQuestion>[],
  posted: Posted,
) {
  const { answers, problems, check, checkAnswer } = readAnswers(fields, posted);
  // Validation finds the missing answers about the step's own dialog, and cannot know of the others.
  const isUnusable = ({ name, side, question }: Field) =>
    problems.get(name) === 'invalid' ||
    (problems.has(name) && (side === 'b' || subjectOf(question) !== 'dialog'));
  const answered: AnsweredDialog = {
    dialogId: item.dialogId,
    ratings: answers.map((given) => ({
      ...ratingKeyOf(item, given),
      ...answerColumns(given.answer),
    })),
    invalid: fields.filter(isUnusable).length,
    check,
    checkAnswer: check === 'failed' ? checkAnswer : undefined,
  };
  return { answered, problems };
}

export function ratingKeyOf(
  { otherDialogId }: Item,
  { question, side, turn }: Pick<Field, 'side' | 'turn'> & { question: StoredQuestion },
): RatingKey {
  const other = otherDialogId ?? undefined;
  return {
    questionId: question.rowId,
    dialogId: side === 'b' ? other : undefined,
    turn,
    otherDialogId: question.type === 'preference' ? other : undefined,
  };
}
