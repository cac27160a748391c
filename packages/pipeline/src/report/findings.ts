import { idMasker } from '@dialometer/crowd/masking/id-masker';
import { type BatchFigures, batchFigures } from '@dialometer/store/report/batch-figures';
import { type Audit, auditOf, withDialogIds } from '../audit/audit-judges.ts';
import { type Diagnosis, diagnose } from '../diagnosis/diagnose.ts';
import { stalenessOf } from '../freshness/staleness.ts';
import { periodOf } from '../scope/period.ts';
import { isAsked, reportScope } from '../scope/report-scopes.ts';
import type { Scope, ScopeOptions } from '../scope/scope.ts';
import {
  type CheckedScores,
  currentScoring,
  type ScoreOptions,
  type Scoring,
  storedScoring,
} from '../scores/score-systems.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { AnswerDistribution } from './distributions.ts';
import { distributionsOf } from './distributions.ts';
import { type Evidence, evidenceFor } from './evidence.ts';
import { scoresForReport } from './report-scores.ts';
import type { ShownDialog } from './shown-dialogs.ts';
import { slicedScores } from './slice-fields.ts';
import { worstDialogs } from './worst-dialogs.ts';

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
  const { question: target = asked.questionnaire.target } = options;
  const scope = { ...asked, questionnaire: { ...asked.questionnaire, target } };
  const mask = idMasker(workspace.settings.masking);
  async function analyse() {
    let scoring: Scoring | undefined;
    const scores = await slicedScores(workspace, scope, options.by, async (by) => {
      const score = isAsked(scope) ? storedScoring : currentScoring;
      scoring = await score(workspace, asked, { every: 'auto', ...options, by });
      return scoring.scores;
    });
    // Weak spots count each dialog once, so a holistic score's dialogs will not do.
    const read = scores.weighting === 'equal' ? scoring : undefined;
    return { scores, diagnosis: await diagnose(workspace, scope, scores, options, read) };
  }
  const { scores, diagnosis } = await (isAsked(scope)
    ? scoresForReport(workspace, asked, options, analyse)
    : analyse());
  const spots = diagnosis.spots.map((spot) => ({
    ...spot,
    examples: spot.examples.map((example) => ({ ...example, id: mask(example.id) })),
  }));
  return {
    scope,
    scores,
    audit: withDialogIds(await auditOf(workspace, scope, scores), mask),
    evidence: await evidenceFor(workspace, scope, (await stalenessOf(workspace, scope)).changes),
    distributions: await distributionsOf(workspace, scope),
    diagnosis: { ...diagnosis, spots },
    worst: (await worstDialogs(workspace, scope, periodOf(workspace.settings, options))).map(
      (dialog) => ({
        ...dialog,
        id: mask(dialog.id),
      }),
    ),
    batches: await batchesOf(workspace, scope),
  };
}

export function batchesOf({ db }: Workspace, { corpus, questionnaire }: Scope) {
  return batchFigures(db, corpus.name, questionnaire.id);
}
