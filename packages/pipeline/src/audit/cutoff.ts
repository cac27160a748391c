// Which of a judge's answers count as a pass. An imported score may be on any scale.

import { isGood, type Scale } from '@dialometer/core/scale';

export interface Cutoff {
  /**
   * Where the mark comes from: the question's `scale`, `half` for scores from 0 to 1, `given` by the
   * user, or else `matched` so that it passes as many of the audited dialogs as people did.
   */
  readonly kind: 'scale' | 'half' | 'given' | 'matched';
  /** In the judge's own figures. */
  readonly passMark: number;
  readonly lowerIsBetter: boolean;
}

/** Without a range of good answers, the better half of the scale passes. */
export function scaleCutoff({ min, max, threshold, lowerIsBetter }: Scale): Cutoff {
  return {
    kind: 'scale',
    passMark: threshold ?? (min + max) / 2,
    lowerIsBetter: lowerIsBetter ?? false,
  };
}

/** So that higher is better. */
export function orientedScore(score: number, { lowerIsBetter }: Cutoff): number {
  return lowerIsBetter ? -score : score;
}

export function passes(answer: number, { passMark, lowerIsBetter }: Cutoff): boolean {
  return isGood(answer, passMark, lowerIsBetter);
}

/** `isNamed` says that the score has the question's name, and so its direction. */
export function importedCutoff(
  scores: readonly number[],
  audited: readonly { readonly answer: number; readonly isGood: boolean }[],
  { scale, isNamed, passFrom }: { scale: Scale; isNamed: boolean; passFrom?: number },
): Cutoff {
  if (passFrom !== undefined) return { kind: 'given', passMark: passFrom, lowerIsBetter: false };
  const lowerIsBetter = isNamed && scale.lowerIsBetter === true;
  const isWithin = (min: number, max: number) => scores.every((one) => one >= min && one <= max);
  if (isWithin(0, 1) && scale.max > 1) return { kind: 'half', passMark: 0.5, lowerIsBetter };
  const own = scaleCutoff(scale);
  const reachesBothSides = new Set(scores.map((score) => passes(score, own))).size === 2;
  const isOnScale = isWithin(scale.min, scale.max) && (isNamed || reachesBothSides);
  if (isOnScale && own.lowerIsBetter === lowerIsBetter) return own;

  const bestFirst = audited
    .map(({ answer }) => answer)
    .sort((a, b) => (lowerIsBetter ? a - b : b - a));
  const good = audited.filter(({ isGood }) => isGood).length;
  // Tied answers pass together, so each distinct one is a possible mark.
  const passingFrom = new Map(bestFirst.map((mark, at) => [mark, at + 1]));
  const [nearest] = [...passingFrom].sort(
    ([, a], [, b]) => Math.abs(a - good) - Math.abs(b - good),
  );
  return { kind: 'matched', passMark: nearest?.[0] ?? 0, lowerIsBetter };
}
