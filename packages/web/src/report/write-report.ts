import { extname, join } from 'node:path';
import { invalid } from '@dialometer/core/error';
import type { Markup } from '@dialometer/core/html';
import { htmlPage } from '@dialometer/core/html';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import type { Diagnosis } from '@dialometer/pipeline/diagnosis/diagnose';
import type { WeakSpot } from '@dialometer/pipeline/diagnosis/weak-spots';
import { type Check, checksOf } from '@dialometer/pipeline/report/checks';
import { type Conclusion, conclusionOf } from '@dialometer/pipeline/report/conclusion';
import {
  type Findings,
  type FindingsOptions,
  gatherFindings,
} from '@dialometer/pipeline/report/findings';
import { isAsked } from '@dialometer/pipeline/scope/report-scopes';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import type { CheckedScores } from '@dialometer/pipeline/scores/score-systems';
import {
  type Abortable,
  abortable,
  type Workspace,
} from '@dialometer/pipeline/workspace/workspace';
import { html } from 'hono/html';
import { worstList } from './bad-dialogs.ts';
import { costs } from './costs.ts';
import { differences } from './differences.ts';
import { figuresOf } from './figure-files.ts';
import { gapSources } from './gap.ts';
import { judgeAudit } from './judge-audit.ts';
import { methods } from './methods.ts';
import { modelQuality } from './model-quality.ts';
import { paperTables, TABLE_FORMATS, type TableName } from './paper-tables.ts';
import { brand } from './parts.ts';
import { otherQuestions } from './questions.ts';
import { ratingQuality } from './rating-quality.ts';
import { slices } from './slices.ts';
import { reportStyles } from './styles.ts';
import { summary } from './summary.ts';
import { trend } from './trend.ts';
import { weakSpots } from './weak-spots.ts';

export interface ReportOptions extends FindingsOptions, Abortable {
  /**
   * The file to write: a page, tables if it ends in .csv, .md or .tex, or the main figure if it ends
   * in .svg. An older one is replaced only when the new one is whole.
   */
  readonly out: string;
  /** The only table to write. */
  readonly table?: TableName;
  /** A folder to write each figure to, as an SVG file. */
  readonly figures?: string;
}

export interface Report extends CheckedScores, Pick<Diagnosis, 'gap' | 'allSucceed'> {
  readonly out: string;
  readonly conclusion: Conclusion;
  readonly checks: readonly Check[];
  /** Confirmed by ratings, the most harmful first. */
  readonly weakSpots: readonly WeakSpot[];
  /** The same, but unconfirmed. */
  readonly worthRating: readonly WeakSpot[];
  readonly judgeReasons: readonly (Omit<Diagnosis['judgeReasons'][number], 'rowIds'> & {
    dialogs: number;
  })[];
  /** The SVG files that were written. */
  readonly figures: readonly string[];
}

/** Scores the systems and writes a report. As a page, it is one HTML file that needs no network. */
export async function writeReport(workspace: Workspace, options: ReportOptions): Promise<Report> {
  const { out, table } = options;
  const format = formatOf(options);
  const findings = await gatherFindings(abortable(workspace, options), options);
  const page = `${await reportPage(findings, new Date())}`;
  const charts = format === '.svg' || options.figures ? await figuresOf(page) : [];
  const content = () => {
    if (format === '.html') return page;
    return format === '.svg' ? (charts[0]?.svg as string) : paperTables(findings, format, table);
  };
  await writeFileAtomically(out, content());
  const figures: string[] = [];
  for (const { name, svg } of options.figures ? charts : []) {
    figures.push(join(options.figures as string, name));
    await writeFileAtomically(figures.at(-1) as string, svg);
  }
  const { scores, evidence, diagnosis } = findings;
  const verdict = { conclusion: conclusionOf(scores), checks: checksOf(scores, evidence) };
  return { out, ...verdict, ...scores, ...withoutInternals(diagnosis), figures };
}

/** Whoever names such a file does not want a page in it. */
const OTHER_FORMATS = /^\.(pdf|docx?|odt|xlsx?|png|jpe?g|jsonl?|tsv)$/;

function formatOf({ out, table }: ReportOptions) {
  const ending = extname(out).toLowerCase().replace('.markdown', '.md').replace('.latex', '.tex');
  if (ending in TABLE_FORMATS) return ending as keyof typeof TABLE_FORMATS;
  if (table)
    throw invalid(`${out} cannot hold a table alone`, 'End its name in .csv, .md or .tex.');
  if (OTHER_FORMATS.test(ending)) {
    const remedy =
      'End its name in .html, .csv, .md, .tex or .svg. A browser prints the page as a PDF.';
    throw invalid(`A report cannot be a ${ending} file`, remedy);
  }
  return ending === '.svg' ? ending : '.html';
}

/** Without the lists of row ids, and without the traits, which are not masked. */
function withoutInternals({ spots, gap, allSucceed, judgeReasons }: Diagnosis) {
  const spotsWhere = (confirmed: boolean) =>
    spots.flatMap(({ isConfirmed, trait, rowIds, ...spot }) =>
      isConfirmed === confirmed ? spot : [],
    );
  return {
    weakSpots: spotsWhere(true),
    worthRating: spotsWhere(false),
    gap,
    allSucceed,
    judgeReasons: judgeReasons.map(({ rowIds, ...group }) => ({
      ...group,
      dialogs: rowIds.length,
    })),
  };
}

function reportPage(findings: Findings, date: Date): Markup {
  const { scope, scores, evidence } = findings;
  const { corpus, questionnaire } = scope;
  const body = html`<header class="masthead">${brand}<span><bdi>${corpus.name}</bdi> · ${date.toLocaleDateString('en-GB', { dateStyle: 'long' })}</span></header>
<main>${[
    summary(findings),
    differences(scores),
    weakSpots(findings.diagnosis),
    gapSources(findings.diagnosis.gap),
    trend(scores),
    otherQuestions(findings),
    slices(scores),
    worstList(findings.worst, targetOf(questionnaire)),
    ratingQuality(evidence, findings.distributions),
    judgeAudit(findings.audit),
    modelQuality(evidence),
    costs(findings.batches),
    methods(findings),
  ]}</main>
<footer>${isAsked(scope) && `Questionnaire “${questionnaire.id}”, version ${questionnaire.version}. `}The figures describe each system with users and tasks like these.</footer>`;
  return htmlPage(`${corpus.name} · Dialometer report`, body, reportStyles);
}
