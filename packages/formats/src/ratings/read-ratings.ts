import { advice, option } from '@dialometer/core/advice';
import { quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { namesOf } from '../input/columns.ts';
import { type Found, type Reader, type Reading, readFiles } from '../input/read-files.ts';
import { argillaReader, labelStudioReader, potatoReader } from './annotation-tools.ts';
import { questionNamed } from './answers.ts';
import { dstcFeedbackReader } from './dstc.ts';
import { mturkReader } from './mturk.ts';
import { qualtricsReader } from './qualtrics.ts';
import type { PossibleRatings, RatingReader, RatingRow } from './rating-row.ts';
import { tableReaders } from './tables.ts';

export interface RatingOptions {
  /** The question of ratings that name none. The target question by default. */
  readonly question?: string;
  /** Your own formats, which are tried before the built-in ones. */
  readonly readers?: readonly RatingReader[];
}

/** `isDialog` tells a survey's columns that are named after dialogs from its other questions. */
export async function* readRatings(
  paths: readonly string[],
  questionnaire: Questionnaire,
  reading: Reading & RatingOptions,
  isDialog: (id: string) => Promise<boolean> = async () => true,
): AsyncGenerator<Found<RatingRow>> {
  const { log } = reading;
  const target = questionNamed(questionnaire, reading.question ?? questionnaire.target).id;
  const asked = { ...questionnaire, target };
  const readers: Reader<RatingRow | PossibleRatings>[] = [
    ...(reading.readers ?? []),
    ...[
      mturkReader,
      dstcFeedbackReader,
      labelStudioReader,
      argillaReader,
      potatoReader,
      qualtricsReader,
    ].map((reader) => reader(asked)),
    ...tableReaders(asked, reading.format),
  ];
  const questions = namesOf(questionnaire.questions.map(({ id }) => id));
  const example = option('map', { dialog_id: 'Call', [target]: 'Stars' });
  const remedy = advice`Ratings need the columns dialog_id, rater_id, question and value, or a column for each of the questions ${questions}. Name other columns as in ${example}. If each column is a rater, add ${option('format', 'raters')}, and if each is a dialog, ${option('format', 'dialogs')}.`;
  const dialogs = new Map<string, boolean>();
  for await (const found of readFiles(paths, { noun: 'ratings', readers, remedy }, reading)) {
    const { item, place } = found;
    if (!('ratings' in item)) {
      yield found as Found<RatingRow>;
      continue;
    }
    if (!dialogs.has(item.dialogId)) dialogs.set(item.dialogId, await isDialog(item.dialogId));
    if (!dialogs.get(item.dialogId))
      log.note(`The column ${quoted(item.column)} names no dialog of the corpus, and was ignored`);
    else for (const row of log.attempt(place, item.ratings) ?? []) yield { item: row, place };
  }
}
