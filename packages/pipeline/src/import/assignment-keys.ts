import { hash } from 'node:crypto';
import type { Place } from '@dialometer/core/error';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';

/** Starts the keys that imports make up, as opposed to those that a platform gave. */
export const DERIVED_KEY = 'import:';

/** Gives each rating the key of its assignment, so that work which arrives twice counts once. */
export function assignmentKeys(questionnaireId: string): (row: RatingRow, place: Place) => string {
  const occurrences = new Map<string, number>();
  let currentFile: string | undefined;
  const digestOf = (...parts: unknown[]) =>
    hash('sha256', JSON.stringify([questionnaireId, ...parts]), 'base64url').slice(0, 22);

  return ({ assignment, raterId, dialogId, question, value, workSeconds }, { file }) => {
    if (assignment?.key) return assignment.key;
    if (raterId) return DERIVED_KEY + digestOf(dialogId, raterId);
    // Unknown raters may well agree, so the nth copy of a row in a file is the nth such rater.
    if (file !== currentFile) occurrences.clear();
    currentFile = file;
    const content = digestOf(dialogId, question, value, workSeconds);
    const occurrence = (occurrences.get(content) ?? 0) + 1;
    occurrences.set(content, occurrence);
    return `${DERIVED_KEY}${content}:${occurrence}`;
  };
}
