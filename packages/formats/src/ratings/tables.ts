// Ratings in a table: one in each row, or a column for each question or rater.

import { listed } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { namesOf, type Vocabulary } from '../input/columns.ts';
import { type Fields, plainName } from '../input/fields.ts';
import { invalid, quoted } from '../input/findings.ts';
import { DIALOG_ID_NAMES, dialogIdIn } from '../input/id-columns.ts';
import type { ReadContext } from '../input/read-files.ts';
import { idOf, isMissing, numberOf, textFrom } from '../input/values.ts';
import { answerTo, questionNamed } from './answers.ts';
import { PLATFORMS, type RatingReader, type RatingRow, STATUSES } from './rating-row.ts';

const ABOUT = {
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
const LONG = {
  ...ABOUT,
  question: ['question_id', 'criterion', 'dimension', 'metric'],
  value: ['rating', 'answer', 'score', 'label', 'response'],
};
/** Columns that stand beside raters' columns without being raters. */
const NO_RATER =
  /^(system|user|version|model|text|transcript|date|time|timestamp|index|notes?|comments?|mean|average|avg|median|total|sum|majority|consensus|gold|truth)$/;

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

/** The questions as roles that columns can play, and that `--map` can fill. */
function questionColumns({ questions }: Questionnaire): Vocabulary {
  return Object.fromEntries(questions.map(({ id, prompt }) => [id, [prompt]]));
}

export function tableReaders(questionnaire: Questionnaire): RatingReader[] {
  const wide = { ...questionColumns(questionnaire), ...ABOUT } as Vocabulary;
  const { target, questions } = questionnaire;
  const answered = (record: Fields, { columns }: ReadContext) =>
    questions.filter(({ id }) => id in columns.match(record, wide).names);

  const long: RatingReader = {
    name: 'long',
    vocabularies: [LONG],
    recognises(record, context) {
      const { dialog_id, question, value } = context.columns.match(record, LONG).names;
      return Boolean(dialog_id && value && (question || answered(record, context).length === 0));
    },
    read(record, context) {
      const { names, others } = context.columns.match(record, LONG);
      if (!names.value)
        throw invalid('there is no column for the value', 'Name it with --map value=COLUMN.');
      noteIgnored(others, context);
      if (!names.question && questions.length > 1)
        context.note(`Ratings that name no question were taken to answer "${target}"`);
      const question = names.question ? textFrom(record[names.question]).trim() : target;
      return ratingIn(
        record[names.value],
        { ...aboutRow(record, context), question },
        questionnaire,
        context,
      );
    },
  };

  const byQuestion: RatingReader = {
    name: 'wide',
    vocabularies: [wide],
    recognises: (record, context) =>
      'dialog_id' in context.columns.match(record, wide).names &&
      answered(record, context).length > 0,
    read(record, context) {
      noteIgnored(context.columns.match(record, wide).others, context);
      const cells = context.columns.values(record, wide);
      const about = aboutRow(record, context);
      return answered(record, context).flatMap(({ id }) =>
        ratingIn(cells[id], { ...about, question: id }, questionnaire, context),
      );
    },
  };

  const byRater: RatingReader = {
    name: 'raters',
    recognises(record, { columns }) {
      const { names, others } = columns.match(record, LONG);
      const isFlat = Object.values(record).every((cell) => typeof cell !== 'object' || !cell);
      return (
        isFlat &&
        Boolean(names.dialog_id) &&
        !names.rater_id &&
        others.filter(isRater).length > 1 &&
        !('speaker' in record)
      );
    },
    read(record, context) {
      const { names, others } = context.columns.match(record, LONG);
      const raters = others.filter(isRater);
      noteIgnored(
        others.filter((column) => !isRater(column)),
        context,
      );
      context.note(`The columns ${namesOf(raters)} were read as raters`);
      const about = aboutRow(record, context);
      const asked = names.question ? textFrom(record[names.question]) : target;
      return raters.flatMap((column) => {
        const { question = asked, raterId } = splitColumn(column, questionnaire);
        return ratingIn(record[column], { ...about, raterId, question }, questionnaire, context);
      });
    },
  };

  return [long, byQuestion, byRater];
}

function isRater(column: string): boolean {
  return !NO_RATER.test(plainName(column));
}

/** A rater's column may name the question too, as "overall_ann" and "ann overall" do. */
function splitColumn(column: string, { questions }: Questionnaire) {
  const words = column.split(/[\s_.:-]+/);
  for (let cut = 1; cut < words.length; cut++) {
    const [before, after] = [words.slice(0, cut).join('_'), words.slice(cut).join('_')];
    for (const { id } of questions) {
      if (plainName(id) === plainName(before)) return { question: id, raterId: after };
      if (plainName(id) === plainName(after)) return { question: id, raterId: before };
    }
  }
  return { raterId: column };
}

function noteIgnored(columns: readonly string[], context: ReadContext): void {
  for (const column of columns) context.note(`The column ${quoted(column)} was ignored`);
}

function aboutRow(record: Fields, context: ReadContext): Omit<RatingRow, 'question' | 'value'> {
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
