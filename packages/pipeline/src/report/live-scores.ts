import { scoringInputs } from '@dialometer/store/scores/scorings';
import { drawTargetOf } from '../draws/draw-target.ts';
import type { Scope } from '../scope.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace.ts';
import { slicedScores } from './slice-fields.ts';

/** Scoring reads the whole corpus, so this repeats it only when its inputs have changed. */
export function liveScores(workspace: Workspace): (scope: Scope) => Promise<SystemScores> {
  const known = new Map<string, { inputs: string; scores: SystemScores }>();
  return async (scope) => {
    const key = `${scope.corpus.id} ${scope.questionnaire.rowId}`;
    const inputs = JSON.stringify(await scoringInputs(workspace.db, drawTargetOf(scope)));
    const last = known.get(key);
    if (last?.inputs === inputs) return last.scores;
    const scores = await slicedScores(workspace, scope, undefined, (by) =>
      currentScores(workspace, scope, { by }),
    );
    known.set(key, { inputs, scores });
    return scores;
  };
}
