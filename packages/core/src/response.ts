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
  /** By question id. */
  readonly answers: ReadonlyMap<string, Answer>;
  /** The time spent on this dialog, or its share of the assignment's. */
  readonly workSeconds?: number | undefined;
}
