import { DialometerError } from '@dialometer/core/error';
import { counted, numeral } from '@dialometer/core/phrases';
import { boundedSample } from '@dialometer/core/random';
import { scaleOf } from '@dialometer/core/scale';
import { targetOf } from '@dialometer/store/questionnaires';
import { type HumanLabels, latestHumanLabels } from '../labelling/human-labels.ts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** An experiment holds its dialogs in memory, and fits on them many times. */
const MOST_LABELS = 20_000;

/** The labels that an experiment runs on. */
export async function experimentLabels(
  workspace: Workspace,
  scope: Scope,
  seed: number,
): Promise<HumanLabels> {
  const { labels, scale } = await latestHumanLabels(workspace, scope);
  if (labels.length === 0) {
    const message = `Corpus "${scope.corpus.name}" has no human labels yet`;
    const remedy = 'Get ratings with hits:publish or ratings:import, then run labels:validate.';
    throw new DialometerError('not-ready', message, { remedy });
  }
  const target = targetOf(scope.questionnaire);
  if (scaleOf(target)?.threshold === undefined) {
    workspace.reporter.warn(
      `"${target.id}" has no goodFrom, so here good means the upper half of its scale, from ${scale.threshold}.`,
    );
  }
  if (labels.length > MOST_LABELS) {
    workspace.reporter.warn(
      `Using a random ${counted(MOST_LABELS, 'label')} of ${numeral(labels.length)}.`,
    );
  }
  return { labels: boundedSample(labels, MOST_LABELS, seed), scale };
}
