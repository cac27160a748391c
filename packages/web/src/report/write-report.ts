import type { Markup } from '@dialometer/core/html';
import { htmlPage } from '@dialometer/core/html';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { type Check, checksOf } from '@dialometer/pipeline/report/checks';
import { type Conclusion, conclusionOf } from '@dialometer/pipeline/report/conclusion';
import {
  type Findings,
  type FindingsOptions,
  gatherFindings,
} from '@dialometer/pipeline/report/findings';
import { type Imported, importAndLabel, type RunInput } from '@dialometer/pipeline/run';
import { isAsked } from '@dialometer/pipeline/scope/report-scopes';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { takeNewAlerts } from '@dialometer/pipeline/scores/new-alerts';
import type { CheckedScores } from '@dialometer/pipeline/scores/score-systems';
import type { Alert } from '@dialometer/pipeline/scores/system-scores';
import {
  type Abortable,
  abortable,
  type Workspace,
} from '@dialometer/pipeline/workspace/workspace';
import { html } from 'hono/html';
import { drivers, worstList } from './bad-dialogs.ts';
import { costs } from './costs.ts';
import { differences } from './differences.ts';
import { judgeAudit } from './judge-audit.ts';
import { methods } from './methods.ts';
import { modelQuality } from './model-quality.ts';
import { brand } from './parts.ts';
import { otherQuestions } from './questions.ts';
import { ratingQuality } from './rating-quality.ts';
import { slices } from './slices.ts';
import { reportStyles } from './styles.ts';
import { summary } from './summary.ts';
import { trend } from './trend.ts';

export interface ReportOptions extends FindingsOptions, Abortable {
  /** The HTML file to write. An older one is replaced only when the new one is whole. */
  readonly out: string;
}

export interface Report extends CheckedScores {
  readonly out: string;
  readonly conclusion: Conclusion;
  readonly checks: readonly Check[];
}

/** Scores the systems and writes one HTML file that needs no network. */
export async function writeReport(workspace: Workspace, options: ReportOptions): Promise<Report> {
  const { out, ...choices } = options;
  const findings = await gatherFindings(abortable(workspace, options), choices);
  await writeFileAtomically(out, `${await reportPage(findings, new Date())}`);
  const { scores, evidence } = findings;
  return { out, conclusion: conclusionOf(scores), checks: checksOf(scores, evidence), ...scores };
}

export interface RunOptions extends RunInput, Omit<ReportOptions, 'out'> {
  /** By default, report.html. */
  readonly out?: string;
}

export type RunResult = Report &
  Imported & {
    /** Those of `alerts` that no earlier run has reported. */
    readonly newAlerts: readonly Alert[];
  };

/** Imports what it is given, validates, labels, scores and writes the report. Safe to repeat. */
export async function run(workspace: Workspace, options: RunOptions = {}): Promise<RunResult> {
  const { corpus, ...taken } = await importAndLabel(abortable(workspace, options), options);
  const { out = 'report.html' } = options;
  const report = await writeReport(workspace, { ...options, corpus, out });
  const newAlerts = await takeNewAlerts(workspace, { ...options, corpus }, report);
  return { ...report, ...taken, newAlerts };
}

function reportPage(findings: Findings, date: Date): Markup {
  const { scope, scores, evidence } = findings;
  const { corpus, questionnaire } = scope;
  const body = html`<header class="masthead">${brand}<span><bdi>${corpus.name}</bdi> · ${date.toLocaleDateString('en-GB', { dateStyle: 'long' })}</span></header>
<main>${[
    summary(findings),
    differences(scores),
    trend(scores),
    otherQuestions(findings),
    slices(scores),
    drivers(findings.drivers),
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
