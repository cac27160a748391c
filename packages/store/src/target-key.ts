/** One corpus and one question, most often the target: what draws, models and scores belong to. */
export interface TargetKey {
  readonly corpusId: number;
  readonly questionId: number;
}
