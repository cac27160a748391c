// Plain loops, since these run inside fits and `reduce` is several times slower on typed arrays.

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i]!;
  return total;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i]! * b[i]!;
  return total;
}

/** As shares of their sum. */
export function normalised(masses: readonly number[]): number[] {
  const total = sum(masses);
  return masses.map((mass) => mass / total);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
