import {
  builtInQuestionnaire,
  DEFAULT_QUESTIONNAIRE,
} from '@dialometer/core/built-in-questionnaires';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type Corpus, listCorpora } from '@dialometer/store/corpora';
import { questionnairesOf } from '@dialometer/store/questionnaires';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveCorpus, soleQuestionnaire } from './choose.ts';
import { resolveScope, type Scope, type ScopeOptions } from './scope.ts';

/** Like `resolveScope`, but a corpus that nobody has been asked about yet is no error. */
export async function reportScope(workspace: Workspace, options: ScopeOptions): Promise<Scope> {
  if (options.questionnaire !== undefined) return resolveScope(workspace, options);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const questionnaire = await soleQuestionnaire(workspace, corpus);
  return questionnaire ? { corpus, questionnaire } : unasked(corpus);
}

/** Every corpus with each of its questionnaires. */
export async function listScopes({ db }: Workspace): Promise<Scope[]> {
  const scopes: Scope[] = [];
  for (const corpus of await listCorpora(db)) {
    const questionnaires = await questionnairesOf(db, corpus.id);
    if (questionnaires.length === 0) scopes.push(unasked(corpus));
    for (const questionnaire of questionnaires) scopes.push({ corpus, questionnaire });
  }
  return scopes;
}

/** No stored row has this key, so every query for such a scope finds nothing. */
const NOT_STORED = 0;

function unasked(corpus: Corpus): Scope {
  const definition = builtInQuestionnaire(DEFAULT_QUESTIONNAIRE) as Questionnaire;
  const questions = definition.questions.map((question) => ({ ...question, rowId: NOT_STORED }));
  return { corpus, questionnaire: { ...definition, questions, rowId: NOT_STORED, version: 0 } };
}

/** Whether the corpus has been published or rated with a questionnaire. */
export function isAsked({ questionnaire }: Scope): boolean {
  return questionnaire.rowId !== NOT_STORED;
}
