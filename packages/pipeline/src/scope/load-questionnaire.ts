import { statSync } from 'node:fs';
import {
  builtInQuestionnaire,
  builtInQuestionnaireIds,
  DEFAULT_QUESTIONNAIRE,
} from '@dialometer/core/built-in-questionnaires';
import { checkQuestionnaire } from '@dialometer/core/check-questionnaire';
import { DialometerError } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { readJsonFile } from '@dialometer/formats/json-file';
import type { Corpus } from '@dialometer/store/corpora';
import { findQuestionnaire } from '@dialometer/store/questionnaires';
import type { Workspace } from '../workspace/workspace.ts';
import { soleQuestionnaire } from './choose.ts';

/**
 * The questionnaire that the user means: the one given, else the corpus's own, else the default.
 * Nothing is written; a step that goes on to use it calls `adoptQuestionnaire`.
 */
export async function loadQuestionnaire(
  workspace: Workspace,
  corpus: Corpus,
  given: string | Questionnaire | undefined,
): Promise<Questionnaire> {
  if (typeof given === 'object' || isFile(given)) return standaloneQuestionnaire(given);
  const id = given ?? (await soleQuestionnaire(workspace, corpus))?.id ?? DEFAULT_QUESTIONNAIRE;
  return (await findQuestionnaire(workspace.db, corpus.id, id)) ?? standaloneQuestionnaire(id);
}

/** One that needs no database: a definition, a file or a built-in one. */
export async function standaloneQuestionnaire(
  id: string | Questionnaire = DEFAULT_QUESTIONNAIRE,
): Promise<Questionnaire> {
  if (typeof id === 'object') return checkQuestionnaire(id);
  if (isFile(id)) return checkQuestionnaire(await readJsonFile(id), { file: id });
  const found = builtInQuestionnaire(id);
  if (found) return found;
  throw new DialometerError('not-found', `"${id}" is neither a file nor a known questionnaire`, {
    remedy: `Check the path, or use the built-in ${listed(builtInQuestionnaireIds, 'or')}.`,
  });
}

function isFile(path: string | undefined): boolean {
  return path !== undefined && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}
