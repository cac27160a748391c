import { isScaled } from '@dialometer/core/questionnaire';
import { type Findings, invalid, quoted } from '@dialometer/formats/input/findings';
import type { Found } from '@dialometer/formats/input/read-files';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';
import { atomically } from '@dialometer/store/database';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import {
  type VouchedAnswer,
  type Vouching,
  vouchForAll,
} from '@dialometer/store/validation/vouched-answers';
import { resolveCorpus } from '../choose.ts';
import { checkedRatings, type ImportRatingsOptions } from '../import/import-ratings.ts';
import {
  type InputReport,
  nothingFound,
  pagesOf,
  reportOn,
  startReading,
} from '../import/input.ts';
import { withKnownDialogs } from '../import/known-dialogs.ts';
import { loadQuestionnaire } from '../load-questionnaire.ts';
import type { Scope } from '../scope.ts';
import type { Workspace } from '../workspace.ts';
import { type RevalidateOptions, revalidate, type Validation } from './validate-labels.ts';

export interface ImportAnswersOptions
  extends RevalidateOptions,
    Omit<ImportRatingsOptions, 'handPicked' | 'dryRun'> {
  readonly kind: Vouching;
}

export interface ImportedAnswers extends InputReport {
  readonly answers: number;
  readonly validation: Validation;
}

type KnownRow = Found<RatingRow> & { readonly rowId: number };

const PAGE_ROWS = 10_000;

/** `markGold` or `settleLabel` for each row of a ratings file: all of them or, on a failure, none. */
export async function importAnswers(
  workspace: Workspace,
  options: ImportAnswersOptions,
): Promise<ImportedAnswers> {
  const corpus = await resolveCorpus(workspace, options.corpus);
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const reading = startReading(options, workspace.reporter);
  const pages: KnownRow[][] = [];
  for await (const page of pagesOf(checkedRatings(definition, reading), PAGE_ROWS)) {
    pages.push(await withKnownDialogs(workspace.db, corpus, page, reading.findings));
  }

  const { scope, answers } = await atomically(workspace.db, async (db) => {
    const scope = { corpus, questionnaire: await adoptQuestionnaire(db, corpus.id, definition) };
    const answers = answersIn(pages.flat(), scope, reading.findings);
    if (answers.length === 0) throw nothingFound('answers', reading);
    await vouchForAll(db, options.kind, answers);
    return { scope, answers: answers.length };
  });
  return { answers, ...reportOn(reading), validation: await revalidate(workspace, scope, options) };
}

function answersIn(rows: readonly KnownRow[], { questionnaire }: Scope, findings: Findings) {
  const scaled = new Map(questionnaire.questions.filter(isScaled).map((q) => [q.id, q.rowId]));
  const answers = new Map<string, VouchedAnswer>();
  for (const { item, place, rowId: dialogId } of rows) {
    const questionId = scaled.get(item.question);
    const key = `${dialogId} ${questionId}`;
    const earlier = answers.get(key)?.answer ?? item.value;
    if (questionId === undefined) findings.note(`Text answers to "${item.question}" were ignored`);
    else if (earlier === item.value) answers.set(key, { dialogId, questionId, answer: earlier });
    else {
      const cause = `dialog ${quoted(item.dialogId)} has the answers ${quoted(earlier)} and ${quoted(item.value)} to "${item.question}"`;
      findings.reject(invalid(cause, 'Keep the true one.'), place);
    }
  }
  return [...answers.values()];
}
