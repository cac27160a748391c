import { DialometerError } from '@dialometer/core/error';
import { counted, numeral } from '@dialometer/core/phrases';
import { boundedSample } from '@dialometer/core/random';
import { scaleOf } from '@dialometer/core/scale';
import { targetOf } from '@dialometer/store/questionnaires';
import { type HumanLabels, humanLabels } from '../labelling/human-labels.ts';
import { GET_RATINGS, type Scope } from '../scope/scope.ts';
import { validateIfStale } from '../validation/validate-labels.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** An experiment holds its dialogs in memory, and fits on them many times. */
const MOST_LABELS = 20_000;

/** The labels that an experiment runs on. */
export async function experimentLabels(
  workspace: Workspace,
  scope: Scope,
  seed: number,
): Promise<HumanLabels> {
  await validateIfStale(workspace, scope);
  const target = targetOf(scope.questionnaire);
  const { labels, scale } = await humanLabels(workspace.db, scope.corpus.id, target);
  if (labels.length === 0) {
    const message = `Corpus "${scope.corpus.name}" has no human labels yet`;
    throw new DialometerError('not-ready', message, { remedy: GET_RATINGS });
  }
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
