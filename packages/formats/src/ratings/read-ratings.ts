import type { Questionnaire } from '@dialometer/core/questionnaire';
import { namesOf } from '../input/columns.ts';
import { type Found, type Reading, readFiles } from '../input/read-files.ts';
import { questionNamed } from './answers.ts';
import { dstcFeedbackReader } from './dstc.ts';
import { mturkReader } from './mturk.ts';
import type { RatingReader, RatingRow } from './rating-row.ts';
import { tableReaders } from './tables.ts';

export interface RatingOptions {
  /** The question of ratings that name none. The target question by default. */
  readonly question?: string;
  /** Your own formats, which are tried before the built-in ones. */
  readonly readers?: readonly RatingReader[];
}

export function readRatings(
  paths: readonly string[],
  questionnaire: Questionnaire,
  reading: Reading & RatingOptions,
): AsyncGenerator<Found<RatingRow>> {
  const target = questionNamed(questionnaire, reading.question ?? questionnaire.target).id;
  const readers = [
    ...(reading.readers ?? []),
    mturkReader(questionnaire),
    dstcFeedbackReader(questionnaire),
    ...tableReaders({ ...questionnaire, target }, reading.format),
  ];
  const questions = namesOf(questionnaire.questions.map(({ id }) => id));
  const remedy =
    'Ratings need the columns dialog_id, rater_id, question and value, or a column for each of ' +
    `the questions ${questions}. Name other columns with --map, as in --map dialog_id=Call,` +
    `${target}=Stars. If each column is a rater, add --format raters.`;
  return readFiles(paths, { noun: 'ratings', readers, remedy }, reading);
}
