// Scores are worked out over dialogs, so the ratings of turns and pairs are handed to their dialogs.

import { groupBy } from '@dialometer/core/collections';
import { NO_TURN, type Question, subjectOf, WINNERS } from '@dialometer/core/questionnaire';
import type { ScoredRating } from '@dialometer/store/scores/scoring-data';

export interface DialogRating extends ScoredRating {
  /** Its part of a turn that several people rated. */
  readonly weight?: number;
}

export function ratingsOfDialogs(
  question: Question,
  ratings: readonly ScoredRating[],
): readonly DialogRating[] {
  if (question.type === 'pointer') {
    return ratings.map((rating) => ({ ...rating, value: Number(rating.value === NO_TURN) }));
  }
  if (question.type === 'preference') {
    return ratings.flatMap((rating) => {
      const value = (WINNERS as readonly unknown[]).indexOf(rating.text) / (WINNERS.length - 1);
      const dialogId = rating.otherDialogId as number;
      return [
        { ...rating, value },
        { ...rating, dialogId, otherDialogId: null, value: 1 - value },
      ];
    });
  }
  if (subjectOf(question) === 'dialog') return ratings;
  // Each turn counts once, however many people rated it.
  const turns = groupBy(ratings, ({ dialogId, turn, kind }) => `${dialogId} ${turn} ${kind}`);
  return [...turns.values()].flatMap((own) =>
    own.map((rating) => ({ ...rating, weight: 1 / own.length })),
  );
}
