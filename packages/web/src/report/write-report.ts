import { htmlPage } from '@dialometer/crowd/form/hit-form';
import type { Markup } from '@dialometer/crowd/form/markup';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { type Check, checksOf } from '@dialometer/pipeline/report/checks';
import { type Conclusion, conclusionOf } from '@dialometer/pipeline/report/conclusion';
import {
  type Findings,
  type FindingsOptions,
  gatherFindings,
} from '@dialometer/pipeline/report/findings';
import { isAsked } from '@dialometer/pipeline/scope/report-scopes';
import type { SystemScores } from '@dialometer/pipeline/scores/system-scores';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { targetOf } from '@dialometer/store/questionnaires';
import { html } from 'hono/html';
import { drivers, worstList } from './bad-dialogs.ts';
import { costs } from './costs.ts';
import { differences } from './differences.ts';
import { methods } from './methods.ts';
import { modelQuality } from './model-quality.ts';
import { brand } from './parts.ts';
import { ratingQuality } from './rating-quality.ts';
import { slices } from './slices.ts';
import { reportStyles } from './styles.ts';
import { summary } from './summary.ts';

export interface ReportOptions extends FindingsOptions {
  /** The HTML file to write. An older one is replaced only when the new one is whole. */
  readonly out: string;
}

export interface Report extends SystemScores {
  readonly out: string;
  readonly conclusion: Conclusion;
  readonly checks: readonly Check[];
}

/** Scores the systems and writes one HTML file that needs no network. */
export async function writeReport(workspace: Workspace, options: ReportOptions): Promise<Report> {
  const { out, ...choices } = options;
  const findings = await gatherFindings(workspace, choices);
  await writeFileAtomically(out, `${await reportPage(findings, new Date())}`);
  const { scores, evidence } = findings;
  return { out, conclusion: conclusionOf(scores), checks: checksOf(scores, evidence), ...scores };
}

function reportPage(findings: Findings, date: Date): Markup {
  const { scope, scores, evidence } = findings;
  const { corpus, questionnaire } = scope;
  const body = html`<header class="masthead">${brand}<span><bdi>${corpus.name}</bdi> · ${date.toLocaleDateString('en-GB', { dateStyle: 'long' })}</span></header>
<main>${[
    summary(findings),
    differences(scores),
    slices(scores),
    drivers(findings.drivers),
    worstList(findings.worst, targetOf(questionnaire)),
    ratingQuality(evidence, findings.distributions),
    modelQuality(evidence),
    costs(findings.batches),
    methods(findings),
  ]}</main>
<footer>${isAsked(scope) && `Questionnaire “${questionnaire.id}”, version ${questionnaire.version}. `}The figures describe the dialogs of this corpus, and no others.</footer>`;
  return htmlPage(`${corpus.name} · Dialometer report`, body, reportStyles);
}
