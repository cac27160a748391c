import stringWidth from 'string-width';

export type Cell = string | number;

const LOOKS_NUMERIC = /^([-−+$£€]?[\d.,]+%?|-|)$/;

/** Measuring is slow, and most cells are printable ASCII. */
const widthOf = (cell: string) => (/^[ -~]*$/.test(cell) ? cell.length : stringWidth(cell));

/** Lines of aligned columns, with figures to the right. */
export function table(header: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const body = rows.map((row) => row.map((cell) => String(cell).replace(/\s+/g, ' ')));
  const columns = header.map((title, index) => {
    const cells = body.map((row) => row[index] ?? '');
    return {
      width: cells.reduce((widest, cell) => Math.max(widest, widthOf(cell)), widthOf(title)),
      numeric: cells.every((cell) => LOOKS_NUMERIC.test(cell)),
    };
  });
  const rule = columns.map(({ width }) => '─'.repeat(width));
  return [header, rule, ...body].map((row) =>
    columns
      .map(({ width, numeric }, index) => {
        const cell = row[index] ?? '';
        const padding = ' '.repeat(width - widthOf(cell));
        return numeric ? padding + cell : cell + padding;
      })
      .join('  ')
      .trimEnd(),
  );
}

/** A table under a title, or nothing if it has no rows. */
export function titledTable(
  title: string,
  header: readonly string[],
  rows: readonly (readonly Cell[])[],
): string[] {
  return rows.length === 0 ? [] : ['', title, ...table(header, rows)];
}
