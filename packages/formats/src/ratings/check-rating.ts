import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { type Question, type Questionnaire, subjectOf } from '@dialometer/core/questionnaire';
import { dialogIdIn } from '../input/id-columns.ts';
import { idOf, textFrom } from '../input/values.ts';
import { answerTo, questionNamed } from './answers.ts';
import type { RatingRow } from './rating-row.ts';

export const TURN_NUMBERING =
  'Turns count from 1 over all of a dialog, with those of the user, tools and instructions.';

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
  const item = itemOf(row, question);
  return {
    dialogId,
    raterId,
    question: question.id,
    value,
    workSeconds,
    handPicked,
    assignment,
    ...item,
  };
}

/** A turn or a second dialog that went unnoticed would make one rating look like several raters. */
function itemOf({ turn, otherDialogId }: RatingRow, question: Question) {
  const [subject, name] = [subjectOf(question), `question "${question.id}"`];
  if (turn != null && subject !== 'turn') {
    throw invalid(
      `the row is about turn ${turn}, but ${name} is not about turns`,
      'Give that question "about": "turn" in the questionnaire, or leave the turn empty.',
    );
  }
  if (otherDialogId != null && subject !== 'pair') {
    throw invalid(
      `the row names two dialogs, but ${name} is no preference`,
      'Name a question of the type "preference", or leave the second dialog empty.',
    );
  }
  if (subject === 'dialog') return {};
  if (subject === 'pair') {
    if (otherDialogId != null) return { otherDialogId: dialogIdIn(otherDialogId) };
    throw invalid(
      `${name} compares two dialogs`,
      'Give the columns dialog_a, dialog_b and winner.',
    );
  }
  if (turn != null && Number.isInteger(turn) && turn >= 1) return { turn };
  throw invalid(
    turn == null ? `${name} is about turns, and the row names none` : `there is no turn ${turn}`,
    `Give a turn column. ${TURN_NUMBERING}`,
  );
}

function checkRange(field: string, value: number | undefined, max: number): void {
  if (value == null || (value >= 0 && value <= max)) return;
  const fault = value > max ? `is above ${max}` : 'must be zero or more';
  throw invalid(`${field} ${quoted(value)} ${fault}`, 'Correct it, or leave it empty.');
}
