import { recordAlert } from '@dialometer/store/scores/scorings';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Alert, SystemScores } from './system-scores.ts';

/** The alerts that no earlier call has returned. */
export async function takeNewAlerts(
  workspace: Workspace,
  options: ScopeOptions,
  { alerts = [], question }: SystemScores,
): Promise<Alert[]> {
  if (alerts.length === 0) return [];
  const { corpus, questionnaire } = await resolveScope(workspace, options);
  const questionId = questionnaire.questions.find(({ id }) => id === question)?.rowId as number;
  const fresh: Alert[] = [];
  for (const alert of alerts) {
    if (await recordAlert(workspace.db, { corpusId: corpus.id, questionId }, alert))
      fresh.push(alert);
  }
  return fresh;
}
