export type Cell = string | number;

const LOOKS_NUMERIC = /^([-−+$£€]?[\d.,]+%?|-|)$/;

/** Lines of aligned columns, with figures to the right. */
export function table(header: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const body = rows.map((row) => row.map((cell) => String(cell).replace(/\s+/g, ' ')));
  const columns = header.map((title, index) => {
    const cells = body.map((row) => row[index] ?? '');
    return {
      width: cells.reduce((widest, cell) => Math.max(widest, cell.length), title.length),
      numeric: cells.every((cell) => LOOKS_NUMERIC.test(cell)),
    };
  });
  const rule = columns.map(({ width }) => '─'.repeat(width));
  return [header, rule, ...body].map((row) =>
    columns
      .map(({ width, numeric }, index) =>
        (row[index] ?? '')[numeric ? 'padStart' : 'padEnd'](width),
      )
      .join('  ')
      .trimEnd(),
  );
}

/** A table under a title, or nothing if it has no rows. */
export function titledTable(
  title: string,
  header: string[],
  rows: (string | number)[][],
): string[] {
  return rows.length === 0 ? [] : ['', title, ...table(header, rows)];
}
