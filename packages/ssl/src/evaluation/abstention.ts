/** Which predictions to keep, so that the kept ones reach an accuracy. Plain JSON. */
export interface AbstentionRule {
  readonly targetAccuracy: number;
  /** Keep a prediction whose likelier class has at least this probability. Null keeps none. */
  readonly minConfidence: number | null;
}

export function keeps({ minConfidence }: AbstentionRule, pGood: number): boolean {
  return minConfidence !== null && confidenceOf(pGood) >= minConfidence;
}

function confidenceOf(pGood: number): number {
  return Math.max(pGood, 1 - pGood);
}

/**
 * In standard errors. The promise is to hold nine times in ten, which would take 1.28 for one cut.
 * The rest pays for trying every cut, and for chance among the dialogs that get labelled.
 */
const MARGIN = 1.96;

/**
 * The lowest cut above which held-out predictions were right clearly more often than the target.
 * It trusts only their order, so it also holds for learners whose probabilities are off.
 */
export function abstentionRule(
  targetAccuracy: number,
  heldOut: Float64Array,
  good: readonly boolean[],
): AbstentionRule {
  const trials = Array.from(heldOut, (pGood, index) => ({
    confidence: confidenceOf(pGood),
    right: pGood >= 0.5 === good[index],
  })).sort((a, b) => b.confidence - a.confidence);

  let minConfidence: number | null = null;
  let hits = 0;
  for (const [rank, { confidence, right }] of trials.entries()) {
    if (right) hits++;
    // A cut cannot part equal predictions.
    if (confidence === trials[rank + 1]?.confidence) continue;
    const standardError = Math.sqrt((targetAccuracy * (1 - targetAccuracy)) / (rank + 1));
    if (hits / (rank + 1) > targetAccuracy + MARGIN * standardError) minConfidence = confidence;
  }
  return { targetAccuracy, minConfidence };
}
