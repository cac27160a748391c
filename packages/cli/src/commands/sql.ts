import { text } from 'node:stream/consumers';
import { invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { csvLine } from '@dialometer/formats/output/csv';
import { command } from '../command.ts';
import { option } from '../options/common.ts';
import { table } from '../output/table.ts';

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
    if ((given === undefined) === (file === undefined)) {
      throw invalid('sql takes one query', 'Give it in quotes, or with --file.');
    }
    const { query } = await import('@dialometer/pipeline/query');
    return query(await workspace(), given ?? (await readQuery(file as string)), interruption());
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

async function readQuery(file: string): Promise<string> {
  const { createReadStream } = await import('node:fs');
  const { textOf } = await import('@dialometer/formats/input/text');
  return text(textOf(file, file === '-' ? process.stdin : createReadStream(file)));
}

function cellOf(value: unknown): string {
  if (value === null) return '';
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'number' && !Number.isInteger(value)) return `${Number(value.toFixed(4))}`;
  return typeof value === 'object' ? JSON.stringify(value) : `${value}`;
}
