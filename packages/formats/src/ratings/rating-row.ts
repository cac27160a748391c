import type { Answer } from '@dialometer/core/questionnaire';
import type { Reader } from '../input/read-files.ts';

export const STATUSES = ['submitted', 'approved', 'rejected'] as const;
/** What an export says of a rating whose dialog has grown since. */
export const OUTGROWN = 'outgrown';

/** One rater's answer to one question about a dialog, one of its turns, or two dialogs. */
export interface RatingRow {
  readonly dialogId: string;
  /** From 1, over all of the dialog's turns. */
  readonly turn?: number;
  /** For a preference, whose value `a` names `dialogId` and `b` this one. */
  readonly otherDialogId?: string;
  /** Left out or empty for an unknown rater: a different one each time. */
  readonly raterId?: string | null;
  readonly question: string;
  /** A value on the question's scale, or an option's label. */
  readonly value: Answer;
  /** The time spent on this dialog. */
  readonly workSeconds?: number;
  /** No random draw took the dialog, so its label only trains. */
  readonly handPicked?: boolean;
  readonly assignment?: PlatformAssignment;
}

/** What a platform knows about the work that a rating was part of. */
export interface PlatformAssignment {
  readonly platform?: string;
  /** Without one, a rater's ratings of a dialog form an assignment. */
  readonly key?: string;
  readonly status?: (typeof STATUSES)[number];
  readonly approvalRate?: number;
  readonly approvalCount?: number;
  /** For all of its dialogs. */
  readonly workSeconds?: number;
  /** Seconds since 1970. */
  readonly submittedAt?: number;
}

/** The answers in a column that may or may not be named after a dialog. */
export interface PossibleRatings {
  readonly column: string;
  readonly dialogId: string;
  ratings(): RatingRow[];
}

export type RatingReader = Reader<RatingRow>;
