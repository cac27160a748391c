/** So many dialogs, of which so many are good. Both may be fractions. */
export interface Tally {
  size: number;
  good: number;
}

/**
 * The deviance G² of a part having its own share of good dialogs: positive where that share is lower
 * than the rest's, and negative where it is higher. Half a dialog moves it towards zero (Yates 1934),
 * so that a handful of bad dialogs does not pass for more than it is.
 */
export function shortfallDeviance(part: Tally, whole: Tally): number {
  const rest = whole.size - part.size;
  if (part.size <= 0 || rest <= 0) return 0;
  const share = whole.good / whole.size;
  const shortfall = share * part.size - part.good;
  const corrected = Math.sign(shortfall) * Math.max(0, Math.abs(shortfall) - 0.5);
  const cell = (expected: number, excess: number) =>
    expected + excess > 0 && expected > 0 ? (expected + excess) * Math.log1p(excess / expected) : 0;
  const halved =
    cell(share * part.size, -corrected) +
    cell((1 - share) * part.size, corrected) +
    cell(share * rest, corrected) +
    cell((1 - share) * rest, -corrected);
  return 2 * Math.sign(corrected) * halved;
}
