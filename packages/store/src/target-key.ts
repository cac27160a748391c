/** One corpus and its target question: what draws, models and scores belong to. */
export interface TargetKey {
  readonly corpusId: number;
  readonly questionId: number;
}
