import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { ratesDialogs } from '@dialometer/core/questionnaire';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';
import {
  type AnswerKind,
  type KnownAnswer,
  storeKnownAnswers,
} from '@dialometer/store/validation/known-answers';
import { checkedRatings, type RatingInput } from '../import/import-ratings.ts';
import { type InputReport, nothingFound, reportOn, startReading } from '../import/input.ts';
import { withKnownDialogs } from '../import/known-dialogs.ts';
import { PAGE_ROWS, pagesOf } from '../import/pages.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type DecisionOptions, decide } from './decisions.ts';
import type { Validation } from './validate-labels.ts';

export interface ImportAnswersOptions extends DecisionOptions, RatingInput {
  readonly kind: AnswerKind;
}

export interface ImportedAnswers extends InputReport {
  readonly answers: number;
  readonly validation: Validation;
}

type KnownRow = Found<RatingRow> & { readonly rowId: number };

/** `markGold` or `settleLabel` for each row of a ratings file: all of them or, on a failure, none. */
export async function importAnswers(
  workspace: Workspace,
  options: ImportAnswersOptions,
): Promise<ImportedAnswers> {
  const corpus = await resolveCorpus(workspace, options.corpus);
  const questionnaire = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const reading = startReading(options, workspace.reporter);
  const pages: KnownRow[][] = [];
  for await (const page of pagesOf(checkedRatings(questionnaire, reading), PAGE_ROWS)) {
    pages.push(await withKnownDialogs(workspace.db, corpus, page, reading.log));
  }

  return decide(workspace, options, async (db, scope) => {
    const answers = answersIn(pages.flat(), scope, reading.log);
    if (answers.length === 0) throw nothingFound('answers', reading);
    await storeKnownAnswers(db, options.kind, answers);
    return { answers: answers.length, ...reportOn(reading) };
  });
}

function answersIn(rows: readonly KnownRow[], { questionnaire }: Scope, log: ImportLog) {
  const scaled = new Map(questionnaire.questions.filter(ratesDialogs).map((q) => [q.id, q.rowId]));
  const answers = new Map<string, KnownAnswer>();
  for (const { item, place, rowId: dialogId } of rows) {
    const questionId = scaled.get(item.question);
    const key = `${dialogId} ${questionId}`;
    const earlier = answers.get(key)?.answer ?? item.value;
    if (questionId === undefined)
      log.note(`Answers to "${item.question}" were ignored, as it does not rate whole dialogs`);
    else if (earlier === item.value) answers.set(key, { dialogId, questionId, answer: earlier });
    else {
      const cause = `dialog ${quoted(item.dialogId)} has the answers ${quoted(earlier)} and ${quoted(item.value)} to "${item.question}"`;
      log.reject(invalid(cause, 'Keep the true one.'), place);
    }
  }
  return [...answers.values()];
}
