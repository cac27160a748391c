// How figures are written wherever a person reads them.

/** "4,907". */
export function numeral(count: number): string {
  return count.toLocaleString('en-US');
}

/** "1 dialog", "4,907 dialogs". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${numeral(count)} ${count === 1 ? noun : plural}`;
}

/** "980 of 4,907". */
export function outOf(part: number, all: number): string {
  return `${numeral(part)} of ${numeral(all)}`;
}

/** A share from 0 to 1, as "65%". */
export function percent(share: number, digits = 0): string {
  return `${(share * 100).toFixed(digits)}%`;
}

/** With a true minus sign, and none before a zero. */
export function withMinus(figure: string): string {
  return figure.replace(/^-(?=[0.]+$)/, '').replace('-', '−');
}

/** A figure such as alpha or AUC, as "0.72". */
export function coefficient(value: number, digits = 2): string {
  return withMinus(value.toFixed(digits));
}

/** "a, b and c". */
export function listed(items: readonly string[], type: 'and' | 'or' = 'and'): string {
  const last = items.at(-1) ?? '';
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${type} ${last}` : last;
}

/** Names to choose among, as in `"a" or "b"`. */
export function choiceOf(names: readonly string[]): string {
  return listed(names.map(quoted), 'or');
}

export function money(cents: number, currency: string): string {
  return (cents / 100).toLocaleString('en-US', { style: 'currency', currency });
}

const LONGEST_QUOTE = 80;

/** A piece of the user's text for a message: quoted, on one line, and short. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 2)}…"` : text;
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Cents as dollars or pounds, the way that platforms and our own options take them: "1.50". */
export function decimalAmount(cents: number): string {
  return (cents / 100).toFixed(2);
}
