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

const Z = 1.645;

/** `heldOut` are out-of-fold predictions for the labels `good`. */
export function abstentionRule(
  targetAccuracy: number,
  heldOut: Float64Array,
  good: readonly boolean[],
): AbstentionRule {
  const order = [...good.keys()].sort(
    (a, b) => confidenceOf(heldOut[b]!) - confidenceOf(heldOut[a]!),
  );
  let minConfidence: number | null = null;
  let right = 0;
  for (const [rank, position] of order.entries()) {
    if (heldOut[position]! >= 0.5 === good[position]) right++;
    const margin = Z * Math.sqrt((targetAccuracy * (1 - targetAccuracy)) / (rank + 1));
    if (right / (rank + 1) >= targetAccuracy + margin) {
      minConfidence = confidenceOf(heldOut[position]!);
    }
  }
  return { targetAccuracy, minConfidence };
}
