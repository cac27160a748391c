import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import {
  type Answer,
  type Question,
  type Questionnaire,
  subjectOf,
} from '@dialometer/core/questionnaire';
import { dialogIdIn } from '../input/id-columns.ts';
import type { Reader } from '../input/read-files.ts';
import { idOf, textFrom } from '../input/values.ts';
import { answerTo, questionNamed } from './answers.ts';

export const STATUSES = ['submitted', 'approved', 'rejected'] as const;
/** What an export says of a rating whose dialog has grown since. */
export const OUTGROWN = 'outgrown';

/** One rater's answer to one question about a dialog, one of its turns, or two dialogs. */
export interface RatingRow {
  readonly dialogId: string;
  /** From 1, over all of the dialog's turns. */
  readonly turn?: number;
  /** For a preference, whose value `a` names `dialogId` and `b` this one. */
  readonly otherDialogId?: string;
  /** Left out or empty for an unknown rater: a different one each time. */
  readonly raterId?: string | null;
  readonly question: string;
  /** A value on the question's scale, or an option's label. */
  readonly value: Answer;
  /** The time spent on this dialog. */
  readonly workSeconds?: number;
  /** No random draw took the dialog, so its label only trains. */
  readonly handPicked?: boolean;
  readonly assignment?: PlatformAssignment;
}

/** What a platform knows about the work that a rating was part of. */
export interface PlatformAssignment {
  readonly platform?: string;
  /** Without one, a rater's ratings of a dialog form an assignment. */
  readonly key?: string;
  readonly status?: (typeof STATUSES)[number];
  readonly approvalRate?: number;
  readonly approvalCount?: number;
  /** For all of its dialogs. */
  readonly workSeconds?: number;
  /** Seconds since 1970. */
  readonly submittedAt?: number;
}

/** The answers in a column that may or may not be named after a dialog. */
export interface PossibleRatings {
  readonly column: string;
  readonly dialogId: string;
  ratings(): RatingRow[];
}

export type RatingReader = Reader<RatingRow>;

export const TURN_NUMBERING =
  'Turns count from 1 over all of a dialog, with those of the user, tools and instructions.';

/** That PostgreSQL's integer holds. */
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
