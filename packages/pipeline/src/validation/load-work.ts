import { chunks, sumOf } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import type { Response } from '@dialometer/core/response';
import type { Override } from '@dialometer/crowd/rules/apply-rules';
import type { Work } from '@dialometer/crowd/rules/rule';
import { countWords } from '@dialometer/ssl/turn-measures';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { knownAnswers } from '@dialometer/store/validation/known-answers';
import { overridesIn } from '@dialometer/store/validation/overrides';
import { responsesTo } from '@dialometer/store/validation/responses';
import type { Scope } from '../scope/scope.ts';

const DIALOGS_PER_PAGE = 2000;

export async function loadWork(db: Database, { corpus, questionnaire }: Scope): Promise<Work> {
  const responses = await responsesTo(db, corpus.id, questionnaire);
  const gold = await knownAnswers(db, 'gold', corpus.id, questionnaire);
  const timed = responses.filter(({ workSeconds }) => workSeconds !== undefined);
  const words = new Map<number, number>();
  const read = new Set(timed.flatMap(({ dialog, otherDialog = dialog }) => [dialog, otherDialog]));
  for (const page of chunks([...read], DIALOGS_PER_PAGE)) {
    for (const dialog of await dialogsByRowId(db, page))
      words.set(dialog.rowId, wordsToRead(dialog));
  }
  return { questionnaire, responses, words, gold };
}

/** Raters never see instructions, and tool calls are folded away. */
function wordsToRead({ turns }: Dialog): number {
  const spoken = turns.filter(({ speaker }) => speaker !== 'instruction' && speaker !== 'tool');
  return sumOf(spoken, ({ text }) => countWords(text));
}

export async function loadOverrides(db: Database, { corpus }: Scope, { responses }: Work) {
  const stored = new Map(
    (await overridesIn(db, corpus.id)).map((row) => [`${row.assignmentId} ${row.dialogId}`, row]),
  );
  const overrides = new Map<Response, Override>();
  if (stored.size === 0) return overrides;
  for (const response of responses) {
    const found = stored.get(`${response.assignment.id} ${response.dialog}`);
    if (found) overrides.set(response, found);
  }
  return overrides;
}
