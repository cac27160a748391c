/** Cents as dollars or pounds, the way that platforms and our own options take them: "1.50". */
export function decimalAmount(cents: number): string {
  return (cents / 100).toFixed(2);
}
