import type { Turn } from '@dialometer/core/dialog';

const SPACE = 0x20;

/** Runs of characters between spaces and line breaks, counted without building them. */
export function countWords(text: string): number {
  let words = 0;
  for (let i = 0, inWord = false; i < text.length; i++) {
    const visible = text.charCodeAt(i) > SPACE;
    if (visible && !inWord) words++;
    inWord = visible;
  }
  return words;
}

/** The mean over the turns that have the measure. NaN, the mark of a missing feature, if none has. */
export function meanOver(
  turns: readonly Turn[],
  measure: (turn: Turn) => number | undefined,
): number {
  let [sum, count] = [0, 0];
  for (const turn of turns) {
    const value = measure(turn);
    if (value === undefined) continue;
    sum += value;
    count++;
  }
  return sum / count;
}
