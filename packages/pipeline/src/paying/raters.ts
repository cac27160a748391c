// What the user says about, and to, a batch's raters.

import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { Attempt, StoredSubmission } from '@dialometer/store/batches/attempts';

export type SubmittedAttempt = Attempt & { readonly submission: StoredSubmission };

/** The attempts that the platform knows, of all raters or by the ids of raters or submissions. */
export function namedAttempts(
  attempts: readonly Attempt[],
  names: readonly string[] | undefined,
): SubmittedAttempt[] {
  const known = attempts.filter((attempt): attempt is SubmittedAttempt => !!attempt.submission);
  if (!names) return known;
  const ids = new Set(known.flatMap(({ rater, submission }) => [rater, submission.id]));
  const stranger = names.find((name) => !ids.has(name));
  if (stranger !== undefined) {
    throw new DialometerError('not-found', `This batch has no rater or submission "${stranger}"`, {
      remedy: advice`Nothing was done. ${step('collectHits')} fetches the latest submissions.`,
    });
  }
  const wanted = new Set(names);
  return known.filter(({ rater, submission }) => wanted.has(rater) || wanted.has(submission.id));
}

/** With our own sentences, this stays within the 1,024 characters that MTurk allows. */
const MESSAGE_LENGTH = 700;

export function checkMessage(name: string, text: string): void {
  if (text.trim() !== '' && text.length <= MESSAGE_LENGTH && !/[^\P{Cc}\n]/u.test(text)) return;
  throw invalid(
    advice`${option(name)} is empty, too long or not plain text`,
    `Give up to ${MESSAGE_LENGTH} characters, without control characters.`,
  );
}
