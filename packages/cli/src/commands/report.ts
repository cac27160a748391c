import { dirname } from 'node:path';
import { advice, step } from '@dialometer/core/advice';
import { counted, listed, percent, quoted } from '@dialometer/core/phrases';
import type { Check } from '@dialometer/pipeline/report/checks';
import { figureText } from '@dialometer/pipeline/report/score-text';
import type { RunOptions, RunResult } from '@dialometer/web/report/run';
import type { Report, ReportOptions } from '@dialometer/web/report/write-report';
import { type Command, command } from '../command.ts';
import {
  everyOption,
  listOption,
  option,
  pairsOption,
  periodOptions,
  questionOption,
  readingOptions,
  scopeOptions,
  speakersOption,
} from '../options/common.ts';
import { describeSystems } from '../output/import-summary.ts';
import { type Line, paragraphs, suggests } from '../output/lines.ts';
import { describeScores } from '../output/score-summary.ts';
import { commandOfStep } from '../output/wording.ts';
import { EXIT_CODES, releaseExitCode, scoreOptions } from './scores.ts';

const outOption = option(
  '--out <file>',
  'the file to write: a page, tables as .csv, .md or .tex, or the main figure as .svg',
).default('report.html');

const MOST_WEAK_SPOTS = 3;

function weakSpotLines({ weakSpots, worthRating }: Report): Line[] {
  return [...weakSpots, ...worthRating].slice(0, MOST_WEAK_SPOTS).map((spot, at) => {
    const { system, name, dialogs, goodShare } = spot;
    const status = at < weakSpots.length ? 'Weak spot' : 'Unconfirmed weak spot';
    return `${status} of ${quoted(system)}, where ${figureText(goodShare, percent)} of ${counted(dialogs, 'dialog')} are good: ${name}`;
  });
}

function hasNoLabels({ overall }: Report): boolean {
  return overall.basis === 'none' && overall.rated === 0;
}

/** Without labels, nobody needs to hear that there is no agreement and no model either. */
function doubtsOf(report: Report): Check[] {
  return report.checks.filter(
    ({ state, topic }) =>
      state !== 'sound' && !(hasNoLabels(report) && (topic === 'raters' || topic === 'model')),
  );
}

function closingLines(report: Report, doubts = doubtsOf(report)): Line[] {
  const { out, figures } = report;
  const [firstFigure] = figures;
  return [
    ...weakSpotLines(report),
    ...doubts.map(
      ({ title, detail, next }) => advice`${title}. ${detail}${next ? advice` Run ${next}.` : ''}`,
    ),
    firstFigure !== undefined &&
      `Wrote ${counted(figures.length, 'figure')} to ${dirname(firstFigure)}.`,
    /\.html?$/i.test(out)
      ? advice`Wrote ${out}. Open it in a browser, or run ${step('startServer')} for the dashboard.`
      : `Wrote ${out}.`,
  ];
}

function importLines({ imported: { dialogs, ratings }, judged }: RunResult): Line[] {
  const news = [
    ...(dialogs > 0 ? [counted(dialogs, 'new dialog')] : []),
    ...(ratings > 0 ? [counted(ratings, 'new rating')] : []),
  ];
  return [
    ...(news.length > 0 ? [`Imported ${listed(news)}.`] : []),
    ...(judged > 0 ? [`The judge answered on ${counted(judged, 'new dialog')}.`] : []),
  ];
}

/** As `systems:score` prints them. The slices and the trend that nobody asked for stay in the report. */
function resultLines(report: Report, { by, every }: RunOptions): Line[] {
  if (hasNoLabels(report) && !report.release)
    return [
      `There is no score yet for ${describeSystems(report.systems)}.`,
      ...closingLines(report),
    ];
  const scores = { ...report, slices: by ? report.slices : [], trend: every && report.trend };
  const lines = describeScores(scores);
  const suggestion = lines.pop();
  // The notes on the scores have said it.
  const isNoted = ({ topic, next }: Check) => topic === 'sample' && report.assumedRandom && !next;
  return [
    ...lines,
    ...closingLines(
      report,
      doubtsOf(report).filter((check) => !isNoted(check)),
    ),
    !suggests(suggestion, 'report') && suggestion,
  ];
}

function reportJson(report: Report) {
  const checks = report.checks.map(({ next, ...check }) => ({
    ...check,
    next: next && commandOfStep[next.step][0],
  }));
  return { ...report, checks };
}

export const runCommand = command<RunOptions, RunResult>({
  usage: 'run [files...]',
  summary: 'Import dialogs and ratings, validate, label, score and write the report',
  examples: [
    'run dialogs.jsonl --ratings ratings.csv',
    'run logs/ --system v2 --candidate v2 --baseline v1',
    'run',
  ],
  options: [
    option('--ratings <file>', 'ratings to import; repeat it for several files').argParser(
      (file, earlier: string[] = []) => [...earlier, file],
    ),
    option('--hand-picked', 'the rated dialogs are no random sample, so they only train'),
    option('--system <name>', 'the system of dialogs whose log names none'),
    pairsOption('--map <field=column,...>', 'the columns that hold these fields of the dialogs'),
    speakersOption,
    ...readingOptions,
    outOption,
    ...scoreOptions,
  ],
  async run({ args: files, workspace }, options: RunOptions): Promise<RunResult> {
    const { run } = await import('@dialometer/web/report/run');
    return run(await workspace(), { ...options, files });
  },
  json: reportJson,
  show: (report, options) => paragraphs([importLines(report), resultLines(report, options)]),
  exitCode: (report) => (report.newAlerts.length > 0 ? EXIT_CODES.fail : releaseExitCode(report)),
});

const report = command({
  usage: 'report',
  summary: 'Write a report: which system is better, why it fails, and how sure that is',
  examples: [
    'report --out report.html',
    'report --out report.html --by language,topic',
    'report --out tables.tex --figures figures',
  ],
  options: [
    outOption,
    option('--table <name>', 'write only this table').choices(['ranking', 'agreement']),
    option('--figures <folder>', 'also write each figure there, as an SVG file'),
    ...scopeOptions,
    questionOption,
    ...periodOptions,
    everyOption,
    listOption(
      '--by <fields>',
      "keys of the dialogs' meta to slice by (default: up to three with few values)",
    ),
  ],
  async run({ workspace }, options: ReportOptions) {
    const { writeReport } = await import('@dialometer/web/report/write-report');
    return writeReport(await workspace(), options);
  },
  json: reportJson,
  show: (report) => [
    report.conclusion.headline,
    report.conclusion.detail,
    '',
    ...closingLines(report),
  ],
});

export const reportCommands: Command[] = [report];
