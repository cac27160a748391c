// What the cells of a row say, in whatever layout.

import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type Fields, plainName } from '../input/fields.ts';
import { DIALOG_ID_NAMES, dialogIdIn } from '../input/id-columns.ts';
import type { ReadContext } from '../input/read-files.ts';
import { idOf, isMissing, numberOf, textFrom } from '../input/values.ts';
import { answerTo, questionNamed } from './answers.ts';
import { PLATFORMS, type RatingRow, STATUSES } from './rating-row.ts';

/** The columns that say who rated what, and how. */
export const ABOUT = {
  dialog_id: [...DIALOG_ID_NAMES, 'item_id', 'item', 'task_id', 'task', 'id'],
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
  ],
  work_seconds: ['work_time_in_seconds', 'work_time', 'seconds'],
  platform: [],
  assignment_key: [],
  assignment_status: [],
  approval_rate: [],
  approval_count: [],
};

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
  context.note('Empty answers were left out');
  return [];
}

export function aboutRow(
  record: Fields,
  context: ReadContext,
): Omit<RatingRow, 'question' | 'value'> {
  const cells = context.columns.values(record, ABOUT);
  return {
    dialogId: dialogIdIn(cells.dialog_id),
    raterId: raterIn(cells.rater_id, context),
    workSeconds: numberOf(cells.work_seconds, 'work_seconds', context),
    assignment: {
      platform: PLATFORMS.find((platform) => platform === cells.platform),
      key: idOf(cells.assignment_key, 'assignment_key'),
      status: statusOf(cells.assignment_status),
      approvalRate: numberOf(cells.approval_rate, 'approval_rate', context),
      approvalCount: numberOf(cells.approval_count, 'approval_count', context),
    },
  };
}

/** R and pandas write an unknown rater as NA or NaN, which must not become one busy rater. */
function raterIn(cell: unknown, { isRow, note }: ReadContext): string | undefined {
  const id = idOf(cell, 'rater_id');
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
