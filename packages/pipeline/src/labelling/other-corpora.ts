import { boundedSample } from '@dialometer/core/random';
import { scaleOf } from '@dialometer/core/scale';
import type { RatedCorpus } from '@dialometer/ssl/learner';
import { listCorpora } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { questionnairesOf } from '@dialometer/store/questionnaires';
import type { Scope } from '../scope/scope.ts';
import type { Recipe } from './examples.ts';
import { humanLabels, labelledExamples } from './human-labels.ts';

const LABELS_PER_EXPERT = 5000;

/**
 * The workspace's other corpora that have labels of good and bad, to fit experts on: those of
 * their target question, or of the one with the given id.
 */
export async function otherRatedCorpora(
  db: Database,
  scope: Scope | undefined,
  { features }: Recipe,
  questionId?: string,
): Promise<RatedCorpus[]> {
  const rated: RatedCorpus[] = [];
  for (const corpus of await listCorpora(db)) {
    if (corpus.id === scope?.corpus.id) continue;
    for (const questionnaire of await questionnairesOf(db, corpus.id)) {
      const question = questionnaire.questions.find(
        ({ id }) => id === (questionId ?? questionnaire.target),
      );
      if (!question || scaleOf(question)?.threshold === undefined) continue;
      const { labels, scale } = await humanLabels(db, corpus.id, question);
      if (labels.length === 0) continue;
      const sample = { labels: boundedSample(labels, LABELS_PER_EXPERT, 0), scale };
      rated.push({
        name: corpus.name,
        scale,
        examples: await labelledExamples(db, { features }, sample),
      });
      break;
    }
  }
  return rated;
}
