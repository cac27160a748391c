import type { Questionnaire } from '@dialometer/core/questionnaire';
import type { Reading } from '@dialometer/formats/input/read-files';
import { checkRating } from '@dialometer/formats/ratings/check-rating';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';
import type { RatingOptions } from '@dialometer/formats/ratings/read-ratings';
import { readRatings } from '@dialometer/formats/ratings/read-ratings';
import type { InputOptions, Items } from './input.ts';
import { numbered } from './input.ts';

export interface RatingInput extends InputOptions, RatingOptions {
  /** In place of `files`. */
  readonly ratings?: Items<RatingRow>;
}

/** The ratings of an import, as they would be stored. */
export async function* checkedRatings(
  questionnaire: Questionnaire,
  reading: RatingInput & Reading,
  isDialog?: (id: string) => Promise<boolean>,
) {
  const { files = [], ratings, log } = reading;
  const rows = ratings
    ? numbered('ratings', ratings)
    : readRatings(files, questionnaire, reading, isDialog);
  for await (const { item: row, place } of rows) {
    const item = log.attempt(place, () => checkRating(row, questionnaire));
    if (item) yield { item, place };
  }
}
