// The ratings and outside scores that a log's own fields hold, such as a benchmark's reward.

import { chunks, increment } from '@dialometer/core/collections';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type CanonicalDialog, hasDigest } from '@dialometer/formats/dialogs/canonical';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found, Reading } from '@dialometer/formats/input/read-files';
import { answerTo, questionNamed } from '@dialometer/formats/ratings/answers';
import { EMPTY_ANSWERS } from '@dialometer/formats/ratings/cells';
import { type OutsideScoreRow, scoreOf } from '@dialometer/formats/ratings/outside-scores';
import { checkRating, type RatingRow } from '@dialometer/formats/ratings/rating-row';
import type { Corpus } from '@dialometer/store/corpora';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { derivedKey } from './assignment-keys.ts';
import { RatingsImport } from './import-ratings.ts';
import { storeOutsideScores } from './import-scores.ts';
import { PAGE_ROWS } from './pages.ts';
import type { Staging } from './staging.ts';

export interface LoggedOptions {
  /** Of the ratings that the log holds. */
  readonly questionnaire?: string | Questionnaire;
  /** The dialogs with such ratings are no random sample, so their labels only train. */
  readonly handPicked?: boolean;
}

type Logged = Found<
  Pick<CanonicalDialog, 'digest' | 'unmappedDigest' | 'ratings' | 'scores'> & { id: string }
>;

export class LoggedValues {
  readonly #logged: Logged[] = [];

  add({ item, place }: Found<CanonicalDialog>): void {
    const { dialog, digest, unmappedDigest, ratings, scores } = item;
    if (ratings.length + scores.length > 0)
      this.#logged.push({
        item: { id: dialog.id, digest, unmappedDigest, ratings, scores },
        place,
      });
  }

  get hasRatings(): boolean {
    return this.#logged.some(({ item }) => item.ratings.length > 0);
  }

  /** As `store` would, without a database. */
  check(questionnaire: Questionnaire, log: ImportLog): void {
    for (const logged of this.#logged) {
      ratingsOf(logged, questionnaire, log);
      scoresOf(logged, log);
    }
  }

  /** Call it in the import's last transaction, with the dialogs in place. Counts what is new. */
  async store(
    workspace: Workspace,
    job: { staging: Staging; corpus: Corpus; reading: LoggedOptions & Reading },
    lastingId: (id: string) => string,
  ): Promise<{ ratings: number; scores: number }> {
    const { db } = workspace;
    const { corpus, reading } = job;
    const { log } = reading;
    const current: Logged[] = [];
    for (const page of chunks(this.#logged, PAGE_ROWS)) {
      const ids = page.map(({ item }) => lastingId(item.id));
      const stored = await findDialogKeys(db, corpus.id, ids);
      for (const { item, place } of page) {
        const known = stored.get(lastingId(item.id));
        if (known && (known.fromFirstRelease || hasDigest(item, known.digest)))
          current.push({ item: { ...item, id: known.externalId }, place });
        else log.note('Ratings and scores of another version of a dialog were left out');
      }
    }
    const scoreRows = current.flatMap((logged) => scoresOf(logged, log));
    const scores = await storeOutsideScores(db, corpus, scoreRows, { log, replace: true });
    const counts = { ratings: 0, scores: scores.added + scores.replaced };
    if (!this.hasRatings) return counts;
    const definition = await loadQuestionnaire(workspace, corpus, reading.questionnaire);
    const ratings = new RatingsImport({ ...job, definition });
    await ratings.stage(
      db,
      current.flatMap((logged) => ratingsOf(logged, definition, log)),
    );
    return { ...counts, ratings: (await ratings.publish(db)).added };
  }
}

function ratingsOf({ item, place }: Logged, questionnaire: Questionnaire, log: ImportLog) {
  const answered = new Map<string, number>();
  const rows = log.attempt(place, () =>
    item.ratings.flatMap(({ question, value: cell, raterId }): RatingRow[] => {
      const position = increment(answered, question);
      const value = answerTo(questionNamed(questionnaire, question), cell);
      if (value === undefined) return [];
      // An unknown rater is known again by their place in the dialog's list.
      const key = raterId ? undefined : derivedKey(questionnaire.id, item.id, position);
      const row = { dialogId: item.id, raterId, question, value, assignment: { key } };
      return [checkRating(row, questionnaire)];
    }),
  );
  if (rows?.length === 0 && item.ratings.length > 0) log.note(EMPTY_ANSWERS);
  return (rows ?? []).map((item) => ({ item, place }));
}

function scoresOf({ item, place }: Logged, log: ImportLog): Found<OutsideScoreRow>[] {
  return item.scores.flatMap(({ name, value: cell }) => {
    const value = log.attempt(place, () => scoreOf(cell, name));
    return value === undefined ? [] : { item: { dialogId: item.id, name, value }, place };
  });
}
