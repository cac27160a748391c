// The ranking and the agreement between raters, for a paper or a notebook.

import { coefficient, percent } from '@dialometer/core/phrases';
import { valueOrNull } from '@dialometer/core/statistic';
import { csvLine } from '@dialometer/formats/output/csv';
import type { Findings } from '@dialometer/pipeline/report/findings';
import { asMarkdownText, markdownTable } from '@dialometer/pipeline/report/markdown-summary';
import { ranked, rankText } from '@dialometer/pipeline/report/ranking';
import { figureText, secondMeasureOf } from '@dialometer/pipeline/report/score-text';
import { measureOf } from '@dialometer/pipeline/scores/measure';
import { type Figure, NO_FIGURE } from '@dialometer/pipeline/scores/system-scores';

const TABLE_NAMES = ['ranking', 'agreement'] as const;
export type TableName = (typeof TABLE_NAMES)[number];

/** One column for a reader, and one or more unrounded ones for a program. */
interface Column {
  readonly heading: string;
  readonly names: readonly string[];
  readonly cells: readonly { readonly text: string; readonly values: readonly unknown[] }[];
}

interface PaperTable {
  readonly name: TableName;
  readonly caption: string;
  readonly columns: readonly Column[];
}

function columnsOver<Row>(rows: readonly Row[]) {
  const column = (
    heading: string,
    names: string[],
    cell: (row: Row) => Column['cells'][number],
  ) => ({
    heading,
    names,
    cells: rows.map(cell),
  });
  return {
    column,
    plain: (heading: string, name: string, of: (row: Row) => string | number) =>
      column(heading, [name], (row) => ({ text: `${of(row)}`, values: [of(row)] })),
    figure: (
      heading: string,
      name: string,
      of: (row: Row) => Figure,
      write: (value: number) => string,
    ) =>
      column(heading, [name, `${name}_low`, `${name}_high`], (row) => {
        const { estimate, low, high } = of(row);
        return { text: figureText(of(row), write), values: [estimate, low, high] };
      }),
  };
}

function ranking({ scores }: Findings): PaperTable {
  const { question, confidence } = scores;
  const main = measureOf(scores);
  const mean = main.isShare ? secondMeasureOf(scores) : main;
  const { column, plain, figure } = columnsOver(ranked(scores));
  const columns = [
    plain('System', 'system', ({ system }) => system),
    column('Rank', ['rank_low', 'rank_high'], (score) => ({
      text: rankText(score),
      values: [score.rank.low, score.rank.high],
    })),
    main.isShare && figure(main.heading, 'good_share', main.of, main.write),
    mean && figure(mean.name, 'mean_rating', mean.of, mean.write),
    plain('Rated', 'rated', ({ rated }) => rated),
    plain('Dialogs', 'dialogs', ({ dialogs }) => dialogs),
  ];
  const caption = `Systems by their ratings on “${question}”, with ${percent(confidence)} intervals and the ranks that the evidence allows. A figure without an interval is only a guess.`;
  return { name: 'ranking', caption, columns: columns.flatMap((shown) => shown || []) };
}

function agreement({ evidence }: Findings): PaperTable {
  const { plain, figure } = columnsOver(evidence.validation?.questions ?? []);
  const statistic = (
    heading: string,
    name: 'alpha' | 'raw' | 'reliability',
    write: (value: number) => string,
  ) =>
    figure(
      heading,
      name === 'raw' ? 'same_answer' : name,
      (one) => valueOrNull(one.agreement[name]) ?? NO_FIGURE,
      write,
    );
  const columns = [
    plain('Question', 'question', ({ id }) => id),
    plain('Scale', 'scale', ({ type }) => type),
    statistic('Alpha', 'alpha', coefficient),
    statistic('Same answer', 'raw', percent),
    statistic('Reliability', 'reliability', coefficient),
    plain('Dialogs', 'dialogs', (one) => one.agreement.pairableDialogs),
  ];
  const caption =
    'Agreement between raters on the dialogs with several ratings: Krippendorff’s alpha, the share of equal answers, and the reliability of a dialog’s mean rating, with 95% intervals.';
  return { name: 'agreement', caption, columns };
}

const rowsOf = (columns: readonly Column[]) =>
  (columns[0]?.cells ?? []).map((_, row) => columns.flatMap(({ cells }) => cells[row] ?? []));

function textsOf({ columns }: PaperTable) {
  const body = rowsOf(columns).map((row) => row.map(({ text }) => text));
  return { head: columns.map(({ heading }) => heading), body };
}

function csv({ columns }: PaperTable): string {
  const rows = rowsOf(columns).map((row) => row.flatMap(({ values }) => values));
  return [columns.flatMap(({ names }) => names), ...rows].map(csvLine).join('');
}

function markdown(table: PaperTable): string {
  const { head, body } = textsOf(table);
  return [asMarkdownText(table.caption), '', ...markdownTable(head, body), ''].join('\n');
}

const IN_LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // At the start of a row, these would be taken for arguments of the line break before it.
  '[': '{[}',
  '*': '{*}',
  '−': '$-$',
  '“': '``',
  '”': "''",
  '’': "'",
};

function asLatexText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[&%$#_{}\\~^<>|[*−“”’]/g, (sign) => IN_LATEX[sign] ?? `\\${sign}`);
}

/** With its intervals, a table is often wider than a paper's text. */
const SHRINK_TO_FIT = String.raw`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}`;

function latex(table: PaperTable): string {
  const { head, body } = textsOf(table);
  const line = (cells: string[]) => `${cells.map(asLatexText).join(' & ')} \\\\`;
  return [
    '% Needs \\usepackage{booktabs,graphicx}',
    '\\begin{table}',
    '\\centering',
    `\\caption{${asLatexText(table.caption)}}`,
    `\\label{tab:${table.name}}`,
    `${SHRINK_TO_FIT}{%`,
    `\\begin{tabular}{l${'r'.repeat(table.columns.length - 1)}}`,
    ...['\\toprule', line(head), '\\midrule', ...body.map(line), '\\bottomrule'],
    '\\end{tabular}}',
    '\\end{table}\n',
  ].join('\n');
}

export const TABLE_FORMATS = { '.csv': csv, '.md': markdown, '.tex': latex };

/** Both tables unless one is named. A CSV file has room for one, which is the ranking by default. */
export function paperTables(
  findings: Findings,
  format: keyof typeof TABLE_FORMATS,
  only?: TableName,
) {
  const names = only ? [only] : TABLE_NAMES.slice(0, format === '.csv' ? 1 : undefined);
  return names
    .map((name) => TABLE_FORMATS[format]({ ranking, agreement }[name](findings)))
    .join('\n');
}
