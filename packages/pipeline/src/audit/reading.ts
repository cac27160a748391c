// How a judge's figures are set against people's. An imported score may be on any scale.

import { isGood, type Scale } from '@dialometer/core/scale';

export interface Reading {
  /** `matched` passes as many of the audited dialogs as people did, for want of a known scale. */
  readonly kind: 'scale' | 'half' | 'given' | 'matched';
  /** In the judge's own figures. */
  readonly passMark: number;
  readonly lowerIsBetter: boolean;
}

/** Without a range of good answers, the better half of the scale passes. */
export function passMarkOf({ min, max, threshold = (min + max) / 2 }: Scale): number {
  return threshold;
}

export function scaleReading(scale: Scale): Reading {
  return {
    kind: 'scale',
    passMark: passMarkOf(scale),
    lowerIsBetter: scale.lowerIsBetter ?? false,
  };
}

export function passes(answer: number, { passMark, lowerIsBetter }: Reading): boolean {
  return isGood(answer, passMark, lowerIsBetter);
}

/** `isNamed` says that the score has the question's name, and so its direction. */
export function importedReading(
  scores: readonly number[],
  audited: readonly { readonly answer: number; readonly isGood: boolean }[],
  { scale, isNamed, passFrom }: { scale: Scale; isNamed: boolean; passFrom?: number },
): Reading {
  if (passFrom !== undefined) return { kind: 'given', passMark: passFrom, lowerIsBetter: false };
  const lowerIsBetter = isNamed && scale.lowerIsBetter === true;
  const isWithin = (min: number, max: number) => scores.every((one) => one >= min && one <= max);
  if (isWithin(0, 1) && scale.max > 1) return { kind: 'half', passMark: 0.5, lowerIsBetter };
  const own = scaleReading(scale);
  const reachesBothSides = new Set(scores.map((score) => passes(score, own))).size === 2;
  const isOnScale = isWithin(scale.min, scale.max) && (isNamed || reachesBothSides);
  if (isOnScale && own.lowerIsBetter === lowerIsBetter) return own;

  const bestFirst = audited
    .map(({ answer }) => answer)
    .sort((a, b) => (lowerIsBetter ? a - b : b - a));
  const good = audited.filter(({ isGood }) => isGood).length;
  // With ties, the mark that comes nearest.
  const ends = [...bestFirst.keys()].filter((at) => bestFirst[at] !== bestFirst[at + 1]);
  const [last = 0] = ends.sort((a, b) => Math.abs(a + 1 - good) - Math.abs(b + 1 - good));
  return { kind: 'matched', passMark: bestFirst[last] ?? 0, lowerIsBetter };
}
