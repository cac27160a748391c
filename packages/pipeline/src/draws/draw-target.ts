import type { DrawTarget } from '@dialometer/store/draws/frame';
import { targetOf } from '@dialometer/store/questionnaires';
import type { Scope } from '../scope.ts';

export function drawTargetOf({ corpus, questionnaire }: Scope): DrawTarget {
  return { corpusId: corpus.id, questionId: targetOf(questionnaire).rowId };
}

/** The columns that tie a new draw to its scope. */
export function drawOwner({ corpus, questionnaire }: Scope) {
  return { corpusId: corpus.id, questionnaireId: questionnaire.rowId };
}
