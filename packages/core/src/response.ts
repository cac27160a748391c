import { sumOf } from './collections.ts';
import type { Answer } from './questionnaire.ts';

/** What is known about one rater's work on one HIT. Evidence that is not known is left out. */
export interface Assignment {
  readonly id: number;
  /** Undefined for an unknown rater. */
  readonly rater?: number | undefined;
  readonly rejected?: boolean;
  /** The share of the rater's decided assignments that the platform has on record as approved. */
  readonly approval?: { readonly rate: number; readonly decided: number | undefined };
  /** Only for a form that we served. */
  readonly form?: { readonly missing: number; readonly invalid: number };
  readonly checks?: { readonly shown: number; readonly failed: number };
}

/** An assignment's ratings of one dialog. They are used or excluded together. */
export interface Response {
  readonly assignment: Assignment;
  readonly dialog: number;
  /** The dialog that a preference compares it with. */
  readonly otherDialog?: number | undefined;
  /** By question id. */
  readonly answers: ReadonlyMap<string, Answer>;
  /** By question id, then by turn. */
  readonly turnAnswers?: ReadonlyMap<string, ReadonlyMap<number, Answer>> | undefined;
  /** The time spent on this dialog, or its share of the assignment's. */
  readonly workSeconds?: number | undefined;
}

export function ratingCount({ answers, turnAnswers }: Response): number {
  return answers.size + (turnAnswers ? sumOf(turnAnswers.values(), ({ size }) => size) : 0);
}

/** What a rating is about: a dialog, one of its turns, or the dialog beside another. */
export interface RatedItem<Dialog = number> {
  readonly dialog: Dialog;
  /** From 1, over all of the dialog's turns. */
  readonly turn?: number | undefined;
  readonly otherDialog?: Dialog | undefined;
}
