/** A spreadsheet would run a cell that starts like this, unless it is a plain number. */
const FORMULA = /^(?![-+]?\d+(\.\d+)?$)'*([\t\r]|\s*[-+=@＝＋－＠])/;
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/**
 * One row with its line break. Null is empty, a date is ISO 8601, and an object is JSON.
 * `Papa.unparse` would take twice as long, and these lines are most of an export's time.
 */
export function csvLine(cells: readonly unknown[]): string {
  return `${cells.map(csvCell).join(',')}\n`;
}

function csvCell(value: unknown): string {
  if (value == null) return '';
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'number' || typeof value === 'boolean') return `${value}`;
  const text = typeof value === 'object' ? JSON.stringify(value) : `${value}`;
  const safe = FORMULA.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Takes off the apostrophe that keeps a cell from being run, so that our exports import again. */
export function withoutFormulaGuard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}
