/** Which item of a step a rating is about. Without any of these, it is the step's dialog. */
export interface RatingKey {
  readonly questionId: number;
  /** That of side B, for a rating of it alone. */
  readonly dialogId?: number | undefined;
  readonly turn?: number | undefined;
  readonly otherDialogId?: number | undefined;
}

/** What one rater said about one dialog, or about two side by side. */
export interface AnsweredDialog {
  readonly dialogId: number;
  readonly ratings: readonly (RatingKey & { value: number | null; text: string | null })[];
  /** How many answers were off the scale. */
  readonly invalid: number;
  readonly check?: 'passed' | 'failed';
  /** What was chosen in a failed check, to show it again. */
  readonly checkAnswer?: number | string;
  readonly seconds?: number;
}
