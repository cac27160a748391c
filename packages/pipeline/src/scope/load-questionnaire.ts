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
  if (typeof given === 'object') return checkQuestionnaire(given);
  if (given !== undefined && statSync(given, { throwIfNoEntry: false })?.isFile()) {
    return checkQuestionnaire(await readJsonFile(given), { file: given });
  }
  const id = given ?? (await soleQuestionnaire(workspace, corpus))?.id ?? DEFAULT_QUESTIONNAIRE;
  const found = (await findQuestionnaire(workspace.db, corpus.id, id)) ?? builtInQuestionnaire(id);
  if (found) return found;
  throw new DialometerError('not-found', `"${id}" is neither a file nor a known questionnaire`, {
    remedy: `Check the path, or use the built-in ${listed(builtInQuestionnaireIds, 'or')}.`,
  });
}
