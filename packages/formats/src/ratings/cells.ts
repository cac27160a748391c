// What the cells of a row say, in whatever layout.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type Fields, plainName } from '../input/fields.ts';
import { DIALOG_ID_NAMES, dialogIdIn } from '../input/id-columns.ts';
import { sameName } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { flagOf, idOf, isMissing, numberOf, textFrom } from '../input/values.ts';
import { answerTo, findQuestion, questionNamed } from './answers.ts';
import { type RatingRow, STATUSES } from './rating-row.ts';

/** The columns that say who rated what, and how. */
export const ABOUT = {
  dialog_id: [...DIALOG_ID_NAMES, 'item_id', 'item', 'task_id', 'task', 'id'],
  turn: ['turn_number', 'turn_no', 'turn_id', 'turn_index', 'turn_idx'],
  other_dialog_id: [],
  rater_id: [
    'worker_id',
    'annotator_id',
    'participant_id',
    'rater',
    'worker',
    'annotator',
    'judge',
    'reviewer',
    'coder',
    'labeler',
    'labeller',
    'prolific_pid',
    'completed_by',
  ],
  work_seconds: ['work_time_in_seconds', 'work_time', 'seconds', 'lead_time'],
  hand_picked: [],
  excluded_by: [],
  platform: [],
  assignment_key: [],
  assignment_status: [],
  approval_rate: [],
  approval_count: [],
};

/** What a lone answer is called, where the file names no question. */
export const VALUE_NAMES = ['rating', 'answer', 'score', 'label', 'response', 'verdict'];
export const EMPTY_ANSWERS = 'Empty answers were left out';
export const UNRATED = 'Tasks without a rating were passed over';

/** The rating in a cell, or none if the cell is empty. */
export function ratingIn(
  cell: unknown,
  about: Omit<RatingRow, 'value'>,
  questionnaire: Questionnaire,
  context: ReadContext,
): RatingRow[] {
  const question = questionNamed(questionnaire, about.question);
  const value = answerTo(question, cell, context);
  if (value !== undefined) return [{ ...about, question: question.id, value }];
  context.note(EMPTY_ANSWERS);
  return [];
}

/** The ratings among one rater's answers on one dialog, each under the name that a tool gives it. */
export function namedRatings(
  answers: readonly (readonly [name: string, cell: unknown])[],
  about: Omit<RatingRow, 'question' | 'value'>,
  questionnaire: Questionnaire,
  context: ReadContext,
): RatingRow[] {
  if (answers.length === 0) context.note(UNRATED);
  return answers.flatMap(([name, cell]) => {
    const isLone = answers.length === 1 && VALUE_NAMES.includes(plainName(name));
    const question =
      questionOfColumn(name, questionnaire, context) ??
      (isLone ? assumedQuestion(questionnaire, context) : undefined);
    if (question) return ratingIn(cell, { ...about, question }, questionnaire, context);
    context.note(
      `No question is called or mapped to ${quoted(name)}, so its answers were left out`,
    );
    return [];
  });
}

export function questionOfColumn(
  name: string,
  questionnaire: Questionnaire,
  { columns }: ReadContext,
) {
  const isMapped = (role: string) => {
    const path = Object.hasOwn(columns.mapping, role) ? columns.mapping[role] : undefined;
    return path !== undefined && sameName(path.replace(/\.responses$/, ''), name);
  };
  if (isMapped('value')) return questionnaire.target;
  return (
    questionnaire.questions.find(({ id }) => isMapped(id)) ?? findQuestion(questionnaire, name)
  )?.id;
}

export function assumedQuestion(
  { target, questions }: Questionnaire,
  { note }: ReadContext,
): string {
  if (questions.length > 1) note(`Ratings that name no question were taken to answer "${target}"`);
  return target;
}

/** `position` picks from a list of raters. */
export function aboutRow(
  record: Fields,
  context: ReadContext,
  position = 0,
  cells = context.columns.values(record, ABOUT),
): Omit<RatingRow, 'question' | 'value'> {
  if ('annotation_id' in record && 'lead_time' in record) refuseTaskNumber(record, context);
  return {
    dialogId: dialogIdIn(cells.dialog_id),
    turn: numberOf(cells.turn, 'turn', context),
    otherDialogId: idOf(cells.other_dialog_id, 'other_dialog_id'),
    raterId: raterIn(
      Array.isArray(cells.rater_id) ? cells.rater_id[position] : cells.rater_id,
      context,
    ),
    workSeconds: numberOf(cells.work_seconds, 'work_seconds', context),
    handPicked: flagOf(cells.hand_picked, 'hand_picked'),
    assignment: {
      // In any other file than our export, it may as well be the end user's platform.
      platform:
        'assignment_key' in cells || /^(mturk|prolific|direct)$/.test(textFrom(cells.platform))
          ? idOf(cells.platform, 'platform')
          : undefined,
      key: idOf(cells.assignment_key, 'assignment_key'),
      status: statusOf(cells.assignment_status),
      approvalRate: numberOf(cells.approval_rate, 'approval_rate', context),
      approvalCount: numberOf(cells.approval_count, 'approval_count', context),
    },
  };
}

/** Label Studio numbers its tasks from 1, and dialogs may be numbered too. */
function refuseTaskNumber(record: Fields, { columns }: ReadContext): void {
  const isGuess =
    !columns.mapping.dialog_id && columns.match(record, ABOUT).names.dialog_id === 'id';
  if (!isGuess || !/^\d+$/.test(textFrom(record.id))) return;
  throw invalid(
    '"id" is the number of a Label Studio task, and no column is known to name its dialog',
    advice`Name that column with ${option('map', { dialog_id: 'COLUMN' })}.`,
  );
}

/**
 * R and pandas write an unknown rater as NA or NaN, which must not become one busy rater. In such a
 * column, pandas writes rater 1 as 1.0.
 */
export function raterIn(cell: unknown, { isRow, note }: ReadContext): string | undefined {
  const id = idOf(cell, 'rater_id');
  if (/^\d+\.0$/.test(id ?? '')) {
    note('Raters such as "1.0" were read as "1"');
    return id?.slice(0, -2);
  }
  if (!isRow || !/^(NA|NaN|nan|NULL|null|#?N\/A)$/.test(id ?? '')) return id;
  note(`The rater ${quoted(id)} was read as unknown`);
  return undefined;
}

export function statusOf(cell: unknown): (typeof STATUSES)[number] | undefined {
  if (isMissing(cell)) return undefined;
  const status = STATUSES.find((status) => status === plainName(textFrom(cell)));
  if (status) return status;
  throw invalid(`the status ${quoted(cell)} is not known`, `Give ${listed(STATUSES, 'or')}.`);
}

export function noteIgnored(columns: readonly string[], context: ReadContext): void {
  for (const column of columns) context.note(`The column ${quoted(column)} was ignored`);
}
