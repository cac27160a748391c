import { invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { csvLine } from '@dialometer/formats/output/csv';
import { command } from '../command.ts';
import { option } from '../options/common.ts';
import { table } from '../output/table.ts';
import { readText } from '../read-text.ts';

interface SqlOptions {
  readonly file?: string;
  readonly csv?: boolean;
}

export const sqlCommand = command({
  usage: 'sql [query]',
  summary: 'Run a read-only query, such as on the views in the reports schema',
  examples: ['sql "select * from reports.system_scores"', 'sql --file worst.sql --csv'],
  options: [
    option('--file <file>', 'read the query from a file, or from standard input with "-"'),
    option('--csv', 'print CSV').conflicts('json'),
  ],
  async run({ args: [given], workspace }, { file }: SqlOptions) {
    const statement = await statementOf(given, file);
    const { query } = await import('@dialometer/pipeline/query');
    return query(await workspace(), statement, interruption());
  },
  json: ({ columns, rows }) =>
    rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]]))),
  show({ columns, rows }, { csv }) {
    if (csv) return [columns, ...rows].map((row) => csvLine(row).slice(0, -1));
    return [
      ...table(
        columns,
        rows.map((row) => row.map(cellOf)),
      ),
      `(${counted(rows.length, 'row')})`,
    ];
  },
});

async function statementOf(given: string | undefined, file: string | undefined) {
  if (file === undefined && given !== undefined) return given;
  if (file !== undefined && given === undefined) return readText(file);
  throw invalid('sql takes one query', 'Give it in quotes, or with --file.');
}

/** Fires just before Ctrl-C ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.once(name, () => {
      controller.abort();
      process.kill(process.pid, name);
    });
  }
  return controller.signal;
}

function cellOf(value: unknown): string {
  if (value === null) return '';
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'number' && !Number.isInteger(value)) return `${Number(value.toFixed(4))}`;
  return typeof value === 'object' ? JSON.stringify(value) : `${value}`;
}
