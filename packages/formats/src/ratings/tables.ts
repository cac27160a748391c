// Ratings in a table: one in each row, or a column for each question or rater.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Question, Questionnaire } from '@dialometer/core/questionnaire';
import { namesOf, type Vocabulary } from '../input/columns.ts';
import { type Fields, plainName } from '../input/fields.ts';
import type { ReadContext } from '../input/read-files.ts';
import { textFrom } from '../input/values.ts';
import { questionNamed, splitColumn } from './answers.ts';
import {
  ABOUT,
  aboutRow,
  assumedQuestion,
  EMPTY_ANSWERS,
  noteIgnored,
  ratingIn,
  VALUE_NAMES,
} from './cells.ts';
import { preferenceReader } from './preferences.ts';
import { OUTGROWN, type RatingReader, type RatingRow } from './rating-row.ts';

const LONG = {
  ...ABOUT,
  question: ['question_id', 'criterion', 'dimension', 'metric'],
  value: VALUE_NAMES,
};
/** Columns that stand beside raters' columns without being raters. */
const NO_RATER =
  /^(system|user|version|model|text|transcript|date|time|timestamp|index|notes?|comments?|mean|average|avg|median|total|sum|majority|consensus|gold|truth)$/;

/** Any other name might be that of a question, so only the user can say that it is a rater's. */
const NUMBERED_RATER = /^(rater|annotator|judge|worker|coder|reviewer|labell?er)(\d+|[a-z])$/;

export function tableReaders(questionnaire: Questionnaire, format?: string): RatingReader[] {
  // A column that is named after a question says more than one that is named "score".
  return [
    preferenceReader(questionnaire),
    wideReader(questionnaire),
    longReader(questionnaire),
    ratersReader(questionnaire, format?.toLowerCase() === 'raters'),
  ];
}

function wideReader(questionnaire: Questionnaire): RatingReader {
  const { questions } = questionnaire;
  const prompts = questions.map(({ id, prompt }) => [id, [prompt]]);
  const vocabulary: Vocabulary = { ...Object.fromEntries(prompts), ...ABOUT };
  return {
    name: 'wide',
    vocabularies: [vocabulary],
    recognises(record, { columns }) {
      const { names } = columns.match(record, vocabulary);
      const isLong = 'question' in columns.match(record, LONG).names;
      return !isLong && 'dialog_id' in names && questions.some(({ id }) => id in names);
    },
    read(record, context) {
      noteIgnored(context.columns.match(record, vocabulary).others, context);
      const cells = context.columns.values(record, vocabulary);
      const asked = questions.filter(({ id }) => Object.hasOwn(cells, id));
      if (asked.length === 0) context.note(EMPTY_ANSWERS);
      return asked.flatMap(({ id }) => ratingsIn(cells[id], id, record, questionnaire, context));
    },
  };
}

function longReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'long',
    vocabularies: [LONG],
    recognises(record, { columns }) {
      const { names } = columns.match(record, LONG);
      return 'dialog_id' in names && 'value' in names;
    },
    read(record, context) {
      const { names, others } = context.columns.match(record, LONG);
      if (!names.value && context.isRow)
        throw invalid(
          'the value is missing',
          advice`Name its column with ${option('map', { value: 'COLUMN' })}.`,
        );
      if (!names.question) refuseUnknownQuestionColumn(record, others, questionnaire);
      noteIgnored(others, context);
      const cells = context.columns.values(record, LONG);
      if (cells.excluded_by === OUTGROWN) {
        context.note('Ratings of a shorter text of their dialog were left out');
        return [];
      }
      const question = names.question
        ? textFrom(cells.question)
        : assumedQuestion(questionnaire, context);
      return ratingsIn(cells.value, question, record, questionnaire, context);
    },
  };
}

/** Ignoring it would make every row an answer to the target question. */
function refuseUnknownQuestionColumn(
  record: Fields,
  columns: readonly string[],
  { questions }: Questionnaire,
): void {
  const ids = questions.map(({ id }) => plainName(id));
  const column = columns.find((column) => ids.includes(plainName(textFrom(record[column]))));
  if (column === undefined) return;
  throw invalid(
    `the column ${quoted(column)} seems to name the question`,
    advice`If it does, say so with ${option('map', { question: column })}. If not, remove it.`,
  );
}

function ratersReader(questionnaire: Questionnaire, isAskedFor: boolean): RatingReader {
  return {
    name: 'raters',
    recognises(record, { columns }) {
      const { names, others } = columns.match(record, LONG);
      const raters = others.filter(isRater).map((column) => splitColumn(column, questionnaire));
      const isPlain = raters.every(({ rest }) => NUMBERED_RATER.test(plainName(rest)));
      return (
        'dialog_id' in names && !names.rater_id && raters.length > 1 && (isAskedFor || isPlain)
      );
    },
    read(record, context) {
      const { names, others } = context.columns.match(record, LONG);
      const raters = others.filter(isRater);
      const ignored = others.filter((column) => !isRater(column));
      noteIgnored(ignored, context);
      context.note(`The columns ${namesOf(raters)} were read as raters`);
      const about = aboutRow(record, context);
      const ofRow = names.question && textFrom(record[names.question]);
      return raters.flatMap((column) => {
        const { question: ofColumn, rest } = splitColumn(column, questionnaire);
        const question = ofColumn ?? ofRow ?? assumedQuestion(questionnaire, context);
        const raterId = rest === column ? column : rest.replace(/[\s_.:-]+/g, '_');
        return ratingIn(record[column], { ...about, raterId, question }, questionnaire, context);
      });
    },
  };
}

function isRater(column: string): boolean {
  return !NO_RATER.test(plainName(column));
}

function ratingsIn(
  cell: unknown,
  question: string,
  record: Fields,
  questionnaire: Questionnaire,
  context: ReadContext,
): RatingRow[] {
  const isOfSeveralRaters =
    Array.isArray(cell) &&
    cell.length > 0 &&
    !isTickList(cell, questionNamed(questionnaire, question), record, context);
  return (isOfSeveralRaters ? cell : [cell]).flatMap((one, position) =>
    ratingIn(one, { ...aboutRow(record, context, position), question }, questionnaire, context),
  );
}

/** Whether a list holds the boxes that one rater ticked. Any other list has an answer for each rater. */
function isTickList(
  list: readonly unknown[],
  question: Question,
  record: Fields,
  { columns }: ReadContext,
): boolean {
  if (question.type !== 'text' || !question.options) return false;
  const path = columns.mapping[question.id] ?? columns.mapping.value ?? '';
  const raters = columns.values(record, ABOUT).rater_id;
  return !path.includes('*') && !Array.isArray(raters) && !list.some(Array.isArray);
}
