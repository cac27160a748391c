import type { ReportOptions } from '@dialometer/web/report/write-report';
import { type Command, command } from '../command.ts';
import { listOption } from '../options/batches.ts';
import { option, scopeOptions } from '../options/common.ts';

const report = command({
  usage: 'report',
  summary: 'Write an HTML report: which system is better, where, and how sure that is',
  examples: ['report --out report.html', 'report --out report.html --by language,topic'],
  options: [
    option('--out <file>', 'the HTML file to write').default('report.html'),
    ...scopeOptions,
    listOption(
      '--by <fields>',
      "keys of the dialogs' meta to slice by (default: up to three with few values)",
    ),
  ],
  async run({ workspace }, options: ReportOptions) {
    const { writeReport } = await import('@dialometer/web/report/write-report');
    return writeReport(await workspace(), options);
  },
  show: ({ out, conclusion, checks }) => [
    conclusion.headline,
    conclusion.detail,
    '',
    ...checks
      .filter(({ state }) => state !== 'sound')
      .map(({ title, detail, next }) => `${title}. ${detail}${next ? ` Run ${next}.` : ''}`),
    `Wrote ${out}. Open it in a browser, or run serve for the dashboard.`,
  ],
});

export const reportCommands: Command[] = [report];
