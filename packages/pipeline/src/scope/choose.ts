// The corpus and the questionnaire may be left out where there is only one.

import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { choiceOf } from '@dialometer/core/phrases';
import { type Corpus, listCorpora } from '@dialometer/store/corpora';
import { questionnairesOf, type StoredQuestionnaire } from '@dialometer/store/questionnaires';
import type { Workspace } from '../workspace/workspace.ts';

export async function resolveCorpus({ db }: Workspace, name?: string): Promise<Corpus> {
  const corpora = await listCorpora(db);
  const [corpus, other] = corpora.filter((corpus) => name === undefined || corpus.name === name);
  if (corpus && !other) return corpus;
  if (corpora.length === 0) {
    throw new DialometerError('not-ready', 'This workspace has no dialogs yet', {
      remedy: advice`Load some with ${step('importDialogs')}, or name another workspace with ${option('directory')}.`,
    });
  }
  const remedy = advice`Add ${option('corpus')} with ${choiceOf(corpora.map(({ name }) => name))}.`;
  throw other
    ? invalid('This workspace has several corpora', remedy)
    : new DialometerError('not-found', `There is no corpus "${name}"`, { remedy });
}

/** The one questionnaire that the corpus has been used with, if any. Several are an error. */
export async function soleQuestionnaire(
  { db }: Workspace,
  corpus: Corpus,
): Promise<StoredQuestionnaire | undefined> {
  const inUse = await questionnairesOf(db, corpus.id);
  if (inUse.length <= 1) return inUse[0];
  throw invalid(
    `Corpus "${corpus.name}" has several questionnaires`,
    advice`Add ${option('questionnaire')} with ${choiceOf(inUse.map(({ id }) => id))}.`,
  );
}
