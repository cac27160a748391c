/** What one rater said about one dialog. */
export interface AnsweredDialog {
  readonly dialogId: number;
  readonly ratings: readonly { questionId: number; value: number | null; text: string | null }[];
  /** How many answers were off the scale. */
  readonly invalid: number;
  readonly check?: 'passed' | 'failed';
  /** What was chosen in a failed check, to show it again. */
  readonly checkAnswer?: number | string;
  readonly seconds?: number;
}
