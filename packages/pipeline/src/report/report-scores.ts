import { createHash } from 'node:crypto';
import { release } from '@dialometer/core/installation';
import { reportScores, storeReportScores } from '@dialometer/store/report/report-scores';
import { latestRun } from '@dialometer/store/runs';
import { scoringInputs } from '@dialometer/store/scores/scorings';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Options that say where things come from or go, and have no say in the scores. */
const BESIDE_THE_SCORES = [
  'corpus',
  'questionnaire',
  'files',
  'ratings',
  'system',
  'map',
  'handPicked',
  'out',
  'table',
  'figures',
  'signal',
];
/** With any other option, the scores are computed anew: it may depend on the clock, for one. */
const REPEATABLE = ['question', 'by', 'every', 'baseline', 'candidate', 'margin', 'atLeast'];

/** What `score` gave for the last report if nothing has changed since, and otherwise its new result. */
export async function scoresForReport<Scores extends object>(
  workspace: Workspace,
  scope: Scope,
  options: object,
  score: () => Promise<Scores>,
): Promise<Scores> {
  const { db, settings } = workspace;
  const choices = Object.entries(options).filter(
    ([name, value]) => value !== undefined && !BESIDE_THE_SCORES.includes(name),
  );
  if (!choices.every(([name]) => REPEATABLE.includes(name))) return score();

  await bringUpToDate(workspace, scope);
  const inputs = await scoringInputs(db, targetKeyOf(scope));
  const labelling = (await latestRun(db, scope, 'labelling'))?.id;
  const digest = createHash('sha256')
    .update(JSON.stringify([release, settings, scope, inputs, labelling, choices]))
    .digest('hex');
  const stored = await reportScores(db, scope.corpus.id, digest);
  if (stored) return stored as Scores;
  const scores = await score();
  await storeReportScores(db, scope.corpus.id, digest, scores);
  return scores;
}
