/** A figure that the data may not define. It is then a reason, never NaN, 0 or 1. */
export type Statistic<Value = number> =
  | { readonly defined: true; readonly value: Value }
  | { readonly defined: false; readonly reason: string };

/** An estimate with its confidence interval. */
export interface Estimate {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

export function defined<Value>(value: Value): Statistic<Value> {
  return { defined: true, value };
}

export function undefinedBecause(reason: string): Statistic<never> {
  return { defined: false, reason };
}

/** The form that JSON output and SQL use. */
export function valueOrNull<Value>(statistic: Statistic<Value>): Value | null {
  return statistic.defined ? statistic.value : null;
}
