import { isDeepStrictEqual } from 'node:util';
import { type ScoringInputs, scoringInputs } from '@dialometer/store/scores/scorings';
import type { Scope } from '../scope/scope.ts';
import { targetKeyOf } from '../scope/scope.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { slicedScores } from './slice-fields.ts';

/** Scoring reads the whole corpus, so this repeats it only when its inputs have changed. */
export function liveScores(workspace: Workspace): (scope: Scope) => Promise<SystemScores> {
  const known = new Map<string, { inputs: ScoringInputs; scores: SystemScores }>();
  return async (scope) => {
    const key = `${scope.corpus.id} ${scope.questionnaire.rowId}`;
    const inputs = await scoringInputs(workspace.db, targetKeyOf(scope));
    const last = known.get(key);
    if (last && isDeepStrictEqual(last.inputs, inputs)) return last.scores;
    known.delete(key);
    // Only an import calls for other fields to slice by.
    const fields =
      last?.inputs.dialogs === inputs.dialogs
        ? last.scores.slices.map(({ field }) => field)
        : undefined;
    const scores = await slicedScores(workspace, scope, fields, (by) =>
      currentScores(workspace, scope, { by }),
    );
    known.set(key, { inputs, scores });
    return scores;
  };
}
