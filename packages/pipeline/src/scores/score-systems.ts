import { CONFIDENCE } from '@dialometer/stats/estimates/measurement';
import { scoringInputs } from '@dialometer/store/scores/scorings';
import { onlySystems } from '../draws/random-draw.ts';
import { resolveScope, type Scope, type ScopeOptions, targetKeyOf } from '../scope/scope.ts';
import { storedValidation } from '../validation/stored-validation.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { differencesOf } from './differences.ts';
import { notesOn } from './notes.ts';
import { type ReleaseCheck, type ReleaseOptions, releaseCheck } from './release-check.ts';
import { readSampledCorpus } from './sampled-corpus.ts';
import { type Scored, scorerOf } from './scorer.ts';
import { scoredBy, slicesOf } from './slices.ts';
import { storeScores } from './stored-scores.ts';
import type { SystemScores } from './system-scores.ts';
import { dialogWeights, type WeightOptions } from './weights.ts';

export interface ScoreOptions extends WeightOptions, ReleaseOptions {
  /** Keys of the dialogs' `meta` to slice by. */
  readonly by?: readonly string[];
}

export interface CheckedScores extends SystemScores {
  /** Present where the options ask for a release check. */
  readonly release?: ReleaseCheck;
}

/** Scores each system, and stores the scores for SQL. */
export async function scoreSystems(
  workspace: Workspace,
  options: ScopeOptions & ScoreOptions = {},
): Promise<CheckedScores> {
  const scope = await resolveScope(workspace, options);
  // Read first, so that whatever arrives meanwhile makes the stored scores stale.
  const inputs = await scoringInputs(workspace.db, targetKeyOf(scope));
  const scores = await currentScores(workspace, scope, options);
  await storeScores(workspace.db, scope, inputs, scores);
  if (inputs.ratings > 0 && (await storedValidation(workspace, scope))?.stale !== false) {
    workspace.reporter.warn(
      'Ratings, rules or decisions are newer than the labels. Run labels:validate first.',
    );
  }
  return scores;
}

/** The scores as they stand. Nothing is written. */
export async function currentScores(
  { db }: Workspace,
  scope: Scope,
  options: ScoreOptions = {},
): Promise<CheckedScores> {
  const { by = [], baseline, candidate } = options;
  const fields = [...new Set(by)];
  const weights = await dialogWeights(db, scope.corpus.id, options);
  const { groups, scale, assumedRandom } = await readSampledCorpus(db, scope, { fields, weights });
  onlySystems(
    groups,
    [baseline, candidate].filter((name) => name !== undefined),
  );
  const scorer = scorerOf(groups, scale);
  const systems = scoredBy(scorer, groups, ({ system }) => system);
  const figures = {
    corpus: scope.corpus.name,
    questionnaire: scope.questionnaire.id,
    question: scope.questionnaire.target,
    scale: scale ?? null,
    weighting: weights.kind,
    confidence: CONFIDENCE,
    usesModel: groups.some(({ predictedWeight }) => predictedWeight > 0),
    assumedRandom,
    overall: (scorer([groups])[0] as Scored).score,
    systems: Array.from(systems, ([system, { score }]) => ({ system, ...score })),
    slices: slicesOf(scorer, groups, fields),
    differences: differencesOf(systems, options),
  };
  const scores = { ...figures, notes: [...notesOn(figures)] };
  return { ...scores, release: releaseCheck(scores, options) };
}
