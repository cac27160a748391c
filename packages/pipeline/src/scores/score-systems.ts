import { CONFIDENCE } from '@dialometer/stats/estimates/measurement';
import { scoringInputs } from '@dialometer/store/scores/scorings';
import { drawTargetOf } from '../draws/draw-target.ts';
import { onlySystems } from '../draws/random-draw.ts';
import { resolveScope, type Scope, type ScopeOptions } from '../scope.ts';
import type { Workspace } from '../workspace.ts';
import { differencesOf } from './differences.ts';
import { notesOn } from './notes.ts';
import { readSampledCorpus } from './sampled-corpus.ts';
import { type Scored, scorerOf } from './scorer.ts';
import { scoredBy, slicesOf } from './slices.ts';
import { storeScores } from './stored-scores.ts';
import type { SystemScores } from './system-scores.ts';

export interface ScoreOptions {
  /** Keys of the dialogs' `meta` to slice by. */
  readonly by?: readonly string[];
  /** The system that the others are compared with. By default, every pair is compared. */
  readonly baseline?: string;
}

/** Scores each system, and stores the scores for SQL. */
export async function scoreSystems(
  workspace: Workspace,
  options: ScopeOptions & ScoreOptions = {},
): Promise<SystemScores> {
  const scope = await resolveScope(workspace, options);
  // Read first, so that whatever arrives meanwhile makes the stored scores stale.
  const inputs = await scoringInputs(workspace.db, drawTargetOf(scope));
  const scores = await currentScores(workspace, scope, options);
  await storeScores(workspace.db, scope, inputs, scores);
  return scores;
}

/** The scores as they stand. Nothing is written. */
export async function currentScores(
  { db }: Workspace,
  scope: Scope,
  { by = [], baseline }: ScoreOptions = {},
): Promise<SystemScores> {
  const fields = [...new Set(by)];
  const weights = { kind: 'equal' } as const;
  const { groups, scale, assumedRandom } = await readSampledCorpus(db, scope, { fields, weights });
  if (baseline !== undefined) onlySystems(groups, [baseline]);
  const scorer = scorerOf(groups, scale);
  const systems = scoredBy(scorer, groups, ({ system }) => system);
  const scores = {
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
    differences: differencesOf(systems, baseline),
  };
  return { ...scores, notes: [...notesOn(scores)] };
}
