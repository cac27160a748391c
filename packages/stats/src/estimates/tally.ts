/**
 * The sums that estimates need from sampled dialogs, each with a weight `w`, a label `y` and a
 * prediction `x`. They add up, so a slice costs the same however many dialogs are rated.
 */
export type Tally = ReturnType<typeof emptyTally>;

export function emptyTally() {
  return { count: 0, w: 0, wx: 0, wy: 0, wyy: 0, ww: 0, wwx: 0, wwy: 0, wwxx: 0, wwxy: 0, wwyy: 0 };
}

export function addDialog(tally: Tally, w: number, x: number, y: number): void {
  tally.count++;
  tally.w += w;
  tally.wx += w * x;
  tally.wy += w * y;
  tally.wyy += w * y * y;
  tally.ww += w * w;
  tally.wwx += w * w * x;
  tally.wwy += w * w * y;
  tally.wwxx += w * w * x * x;
  tally.wwxy += w * w * x * y;
  tally.wwyy += w * w * y * y;
}

const SUMS = Object.keys(emptyTally()) as (keyof Tally)[];

export function totalOf(tallies: readonly Tally[]): Tally {
  const total = emptyTally();
  for (const tally of tallies) for (const sum of SUMS) total[sum] += tally[sum];
  return total;
}

/** Kish's effective size: so many equal weights would be as precise. */
export function kishSize({ w, ww }: Tally): number {
  return w ** 2 / ww;
}
