import { createHash } from 'node:crypto';
import { release } from '@dialometer/core/installation';
import { judgingFingerprint } from '@dialometer/store/judging/judges';
import { reportScores, storeReportScores } from '@dialometer/store/report/report-scores';
import { latestRun } from '@dialometer/store/runs';
import { scoringInputs } from '@dialometer/store/scores/scorings';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Options that say where things come from or go, which does not change the scores. */
const WITHOUT_EFFECT = [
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
/** With any other option, the scores are computed anew: a period such as `7d` moves with the clock. */
const CACHEABLE = ['question', 'by', 'every', 'baseline', 'candidate', 'margin', 'atLeast'];

/** What `score` gave for the last report if nothing has changed since, and otherwise its new result. */
export async function scoresForReport<Scores extends object>(
  workspace: Workspace,
  scope: Scope,
  options: object,
  score: () => Promise<Scores>,
): Promise<Scores> {
  const { db, settings } = workspace;
  const choices = Object.entries(options).filter(
    ([name, value]) => value !== undefined && !WITHOUT_EFFECT.includes(name),
  );
  if (!choices.every(([name]) => CACHEABLE.includes(name))) return score();

  await bringUpToDate(workspace, scope);
  const inputs = await scoringInputs(db, targetKeyOf(scope));
  const labelling = (await latestRun(db, scope, 'labelling'))?.id;
  // The weak spots hold the judge's reasons, and without a model no run follows from new ones.
  const judging = await judgingFingerprint(db, scope.corpus.id);
  const digest = createHash('sha256')
    .update(JSON.stringify([release, settings, scope, inputs, labelling, judging, choices]))
    .digest('hex');
  const stored = await reportScores(db, scope.corpus.id, digest);
  if (stored) return stored as Scores;
  const scores = await score();
  await storeReportScores(db, scope.corpus.id, digest, scores);
  return scores;
}
