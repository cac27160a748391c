import { advice, option, publishSample, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { type Questionnaire, ratesDialogs } from '@dialometer/core/questionnaire';
import type { Corpus } from '@dialometer/store/corpora';
import {
  adoptQuestionnaire,
  questionnairesOf,
  type StoredQuestionnaire,
  targetOf,
} from '@dialometer/store/questionnaires';
import type { TargetKey } from '@dialometer/store/target-key';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveCorpus, soleQuestionnaire } from './choose.ts';

export { targetOf };

export const GET_RATINGS = advice`Get ratings with ${publishSample}, or load your own with ${step('importRatings')}.`;

export function noRatings({ name }: Corpus): DialometerError {
  const message = `Corpus "${name}" has no ratings yet`;
  return new DialometerError('not-ready', message, { remedy: GET_RATINGS });
}

export interface ScopeOptions {
  /** May be left out where there is only one. */
  readonly corpus?: string;
  /** A file, the id of a stored or built-in questionnaire, or the questionnaire itself. */
  readonly questionnaire?: string | Questionnaire;
}

/** The dialogs and the questions that a step is about. */
export interface Scope {
  readonly corpus: Corpus;
  readonly questionnaire: StoredQuestionnaire;
}

/** For steps that work on ratings. An edited questionnaire file becomes the current version. */
export async function resolveScope(workspace: Workspace, options: ScopeOptions): Promise<Scope> {
  const corpus = await resolveCorpus(workspace, options.corpus);
  if (options.questionnaire === undefined) {
    const questionnaire = await soleQuestionnaire(workspace, corpus);
    if (questionnaire) return { corpus, questionnaire };
    throw noRatings(corpus);
  }
  const { loadQuestionnaire } = await import('./load-questionnaire.ts');
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const inUse = await questionnairesOf(workspace.db, corpus.id);
  if (!inUse.some(({ id }) => id === definition.id)) {
    const message = `Corpus "${corpus.name}" has no ratings for questionnaire "${definition.id}"`;
    throw new DialometerError('not-ready', message, { remedy: GET_RATINGS });
  }
  return { corpus, questionnaire: await adoptQuestionnaire(workspace.db, corpus.id, definition) };
}

/** For showing another question in the target's place. Nothing may be stored under this scope. */
export function withTarget(scope: Scope, target = scope.questionnaire.target): Scope {
  return { ...scope, questionnaire: { ...scope.questionnaire, target } };
}

export function targetKeyOf(scope: Scope, question = targetOf(scope.questionnaire)): TargetKey {
  return { corpusId: scope.corpus.id, questionId: question.rowId };
}

/** The columns that tie a new draw to its scope. */
export function scopeKeyOf({ corpus, questionnaire }: Scope) {
  return { corpusId: corpus.id, questionnaireId: questionnaire.rowId };
}

/** The named question or else the target, if it rates whole dialogs on a scale. */
export function scaledQuestion({ questionnaire }: Scope, id = questionnaire.target) {
  const scaled = questionnaire.questions.filter(ratesDialogs);
  const question = scaled.find((candidate) => candidate.id === id);
  if (question) return question;
  const ids = scaled.map((candidate) => candidate.id);
  throw new DialometerError('not-found', `"${id}" is not a question with labels of whole dialogs`, {
    remedy:
      ids.length > 0
        ? advice`Give ${option('question')} ${listed(ids, 'or')}.`
        : 'Add one to the questionnaire.',
  });
}
