import type { MaskingSettings } from '@dialometer/core/settings';
import { idMasker } from '@dialometer/crowd/masking/id-masker';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { lonePassage } from '@dialometer/crowd/masking/passages';
import { type BatchFigures, batchFigures } from '@dialometer/store/report/batch-figures';
import { type Audit, auditOf } from '../audit/audit-judges.ts';
import type { Disagreement } from '../audit/figures.ts';
import { type Diagnosis, diagnose } from '../diagnosis/diagnose.ts';
import { stalenessOf } from '../freshness/staleness.ts';
import { periodOf } from '../scope/period.ts';
import { isAsked, reportScope } from '../scope/report-scopes.ts';
import { type Scope, type ScopeOptions, withTarget } from '../scope/scope.ts';
import {
  type CheckedScores,
  currentScores,
  currentScoring,
  type ScoreOptions,
  type Scoring,
  storedScoring,
} from '../scores/score-systems.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type AnswerDistribution, distributionsOf } from './distributions.ts';
import { type Evidence, evidenceFor } from './evidence.ts';
import { scoresForReport } from './report-scores.ts';
import { type ShownDialog, worstDialogs } from './shown-dialogs.ts';
import { slicedScores } from './slice-fields.ts';

export type { BatchFigures };

export interface FindingsOptions extends ScopeOptions, ScoreOptions {
  /** Keys of the dialogs' `meta` to slice by. By default, up to three that have few values. */
  readonly by?: readonly string[];
}

/** Everything that a report shows. */
export interface Findings {
  readonly scope: Scope;
  readonly scores: CheckedScores;
  readonly evidence: Evidence;
  readonly distributions: readonly AnswerDistribution[];
  readonly diagnosis: Diagnosis;
  readonly worst: readonly ShownDialog[];
  readonly audit: Audit;
  readonly batches: readonly BatchFigures[];
}

/** Also stores the scores, so that SQL agrees with the report. */
export async function gatherFindings(
  workspace: Workspace,
  options: FindingsOptions = {},
): Promise<Findings> {
  const asked = await reportScope(workspace, options);
  // The whole report is about the question that its scores are about.
  const scope = withTarget(asked, options.question);
  const { scores, diagnosis } = await (isAsked(scope)
    ? scoresForReport(workspace, asked, options, () => analyse(workspace, asked, options))
    : analyse(workspace, asked, options));
  // A judge's pass rate counts each dialog once, so it cannot be set against a holistic score.
  const { question, since, until } = options;
  const unweighted =
    scores.weighting === 'equal'
      ? scores
      : await currentScores(workspace, asked, { question, since, until });
  const mask = idMasker(workspace.settings.masking);
  const masked = <Named extends { id: string }>(one: Named) => ({ ...one, id: mask(one.id) });
  const spots = diagnosis.spots.map((spot) => ({ ...spot, examples: spot.examples.map(masked) }));
  const worst = await worstDialogs(workspace, scope, periodOf(workspace.settings, options));
  return {
    scope,
    scores,
    audit: maskedAudit(await auditOf(workspace, scope, unweighted), workspace.settings.masking),
    evidence: await evidenceFor(workspace, scope, (await stalenessOf(workspace, scope)).changes),
    distributions: await distributionsOf(workspace, scope),
    diagnosis: { ...diagnosis, spots },
    worst: worst.map(masked),
    batches: await batchesOf(workspace, scope),
  };
}

async function analyse(workspace: Workspace, asked: Scope, options: FindingsOptions) {
  const scope = withTarget(asked, options.question);
  const score = isAsked(scope) ? storedScoring : currentScoring;
  let scoring: Scoring | undefined;
  const scores = await slicedScores(workspace, scope, options.by, async (by) => {
    scoring = await score(workspace, asked, { every: 'auto', ...options, by });
    return scoring.scores;
  });
  // Weak spots count each dialog once, so a holistic score's dialogs will not do.
  const read = scores.weighting === 'equal' ? scoring : undefined;
  return { scores, diagnosis: await diagnose(workspace, scope, scores, options, read) };
}

export function batchesOf({ db }: Workspace, { corpus, questionnaire }: Scope) {
  return batchFigures(db, corpus.name, questionnaire.id);
}

/** The judge saw masked text, but the patterns in the settings may have grown since. */
function maskedAudit(audit: Audit, masking: MaskingSettings | undefined): Audit {
  const [maskId, masker] = [idMasker(masking), createMasker(masking)];
  const masked = ({ dialog, reason, ...rest }: Disagreement): Disagreement => ({
    ...rest,
    dialog: maskId(dialog),
    reason: reason && (masker.mask([lonePassage(reason)])[0]?.text ?? null),
  });
  const judges = audit.judges.map((one) => ({
    ...one,
    disagreements: one.disagreements.map(masked),
  }));
  return { ...audit, judges };
}
