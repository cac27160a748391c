// Ratings in a table: one in each row, or a column for each question or rater.

import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { namesOf, type Vocabulary } from '../input/columns.ts';
import { type Fields, plainName } from '../input/fields.ts';
import type { ReadContext } from '../input/read-files.ts';
import { textFrom } from '../input/values.ts';
import { ABOUT, aboutRow, ratingIn } from './cells.ts';
import type { RatingReader } from './rating-row.ts';

const LONG = {
  ...ABOUT,
  question: ['question_id', 'criterion', 'dimension', 'metric'],
  value: ['rating', 'answer', 'score', 'label', 'response'],
};
/** Columns that stand beside raters' columns without being raters. */
const NO_RATER =
  /^(system|user|version|model|text|transcript|date|time|timestamp|index|notes?|comments?|mean|average|avg|median|total|sum|majority|consensus|gold|truth)$/;

/** Any other name might be that of a question, so only the user can say that it is a rater's. */
const NUMBERED_RATER = /^(rater|annotator|judge|worker|coder|reviewer|labell?er)(\d+|[a-z])$/;

export function tableReaders(questionnaire: Questionnaire, format?: string): RatingReader[] {
  // A column that is named after a question says more than one that is named "score".
  return [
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
      const { names, others } = context.columns.match(record, vocabulary);
      noteIgnored(others, context);
      const about = aboutRow(record, context);
      return questions.flatMap(({ id }) => {
        const column = names[id];
        return column
          ? ratingIn(record[column], { ...about, question: id }, questionnaire, context)
          : [];
      });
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
      if (!names.value)
        throw invalid('the value is missing', 'Name its column with --map value=COLUMN.');
      if (!names.question) refuseUnknownQuestionColumn(record, others, questionnaire);
      noteIgnored(others, context);
      const question = names.question
        ? textFrom(record[names.question])
        : assumedQuestion(questionnaire, context);
      const about = { ...aboutRow(record, context), question };
      return ratingIn(record[names.value], about, questionnaire, context);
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
    `If it does, say so with --map question=COLUMN. If not, remove it.`,
  );
}

function ratersReader(questionnaire: Questionnaire, isAskedFor: boolean): RatingReader {
  return {
    name: 'raters',
    recognises(record, { columns }) {
      const { names, others } = columns.match(record, LONG);
      const raters = others.filter(isRater).map((column) => splitColumn(column, questionnaire));
      const isPlain = raters.every(({ raterId }) => NUMBERED_RATER.test(plainName(raterId)));
      return (
        'dialog_id' in names && !names.rater_id && raters.length > 1 && (isAskedFor || isPlain)
      );
    },
    read(record, context) {
      const { names, others } = context.columns.match(record, LONG);
      const [raters, rest] = [others.filter(isRater), others.filter((column) => !isRater(column))];
      noteIgnored(rest, context);
      context.note(`The columns ${namesOf(raters)} were read as raters`);
      const about = aboutRow(record, context);
      const ofRow = names.question && textFrom(record[names.question]);
      return raters.flatMap((column) => {
        const { question = ofRow ?? assumedQuestion(questionnaire, context), raterId } =
          splitColumn(column, questionnaire);
        return ratingIn(record[column], { ...about, raterId, question }, questionnaire, context);
      });
    },
  };
}

function assumedQuestion({ target, questions }: Questionnaire, { note }: ReadContext): string {
  if (questions.length > 1) note(`Ratings that name no question were taken to answer "${target}"`);
  return target;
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
