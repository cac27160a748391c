import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { dialogIdIn } from '../input/id-columns.ts';
import { idOf, textFrom } from '../input/values.ts';
import { answerTo, questionNamed } from './answers.ts';
import type { RatingRow } from './rating-row.ts';

const LARGEST_COUNT = 2 ** 31 - 1;

/** Checks a row, from whatever source, and spells its ids, question and value as they are stored. */
export function checkRating(row: RatingRow, questionnaire: Questionnaire): RatingRow {
  const { workSeconds, handPicked, assignment } = row;
  const dialogId = dialogIdIn(row.dialogId);
  const question = questionNamed(questionnaire, textFrom(row.question));
  const value = answerTo(question, row.value);
  if (value === undefined) throw invalid('the value is empty', 'Give one, or leave the row out.');
  checkRange('work_seconds', workSeconds, Number.MAX_SAFE_INTEGER);
  checkRange('approval_rate', assignment?.approvalRate, 1);
  checkRange('approval_count', assignment?.approvalCount, LARGEST_COUNT);
  const raterId = idOf(row.raterId, 'rater_id');
  return { dialogId, raterId, question: question.id, value, workSeconds, handPicked, assignment };
}

function checkRange(field: string, value: number | undefined, max: number): void {
  if (value == null || (value >= 0 && value <= max)) return;
  const fault = value > max ? `is above ${max}` : 'must be zero or more';
  throw invalid(`${field} ${quoted(value)} ${fault}`, 'Correct it, or leave it empty.');
}
