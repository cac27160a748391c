// The user's own decisions: overrides of the rules, and settled and gold answers.

import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { Answer } from '@dialometer/core/questionnaire';
import { answerTo } from '@dialometer/formats/ratings/answers';
import { atomically, type Database } from '@dialometer/store/database';
import { rowIdOf } from '@dialometer/store/dialog-keys';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import type { OverrideDecision } from '@dialometer/store/tables/validation';
import {
  type AnswerKind,
  storeKnownAnswers,
  withdrawAnswer,
} from '@dialometer/store/validation/known-answers';
import { setOverrides } from '@dialometer/store/validation/overrides';
import { lockValidations, tidyValidations } from '@dialometer/store/validation/validations';
import type { ResponseFilter } from '@dialometer/store/validation/verdicts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { type Scope, scaledQuestion } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { responseScope } from './stored-validation.ts';
import { type ValidateOptions, type Validation, validateAgain } from './validate-labels.ts';

export type DecisionOptions = Omit<ValidateOptions, 'dryRun'>;

/** Records a decision of the user's, and validates again so that it shows: both, or neither. */
export async function decide<Result>(
  workspace: Workspace,
  options: DecisionOptions,
  record: (db: Database, scope: Scope) => Promise<Result>,
): Promise<Result & { validation: Validation }> {
  const corpus = await resolveCorpus(workspace, options.corpus);
  // Gold is needed before the first batch, when the corpus has no questionnaire yet.
  const questionnaire = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const decided = await atomically(workspace.db, async (db) => {
    // First, so that this validation sees the decision of whoever held the lock before.
    await lockValidations(db, corpus.id);
    const scope = { corpus, questionnaire: await adoptQuestionnaire(db, corpus.id, questionnaire) };
    const result = await record(db, scope);
    const validation = await validateAgain({ ...workspace, db }, scope, options);
    return { ...result, validation };
  });
  await tidyValidations(workspace.db, decided.validation.ratings.total);
  return decided;
}

export interface OverrideOptions extends DecisionOptions, ResponseFilter {
  /** `clear` hands the ratings back to the rules. */
  readonly decision: OverrideDecision | 'clear';
  readonly note?: string;
  /** With a rater alone: earlier decisions on single ratings stay, and outrank this one. */
  readonly keepSingle?: boolean;
}

/**
 * Uses or excludes the matching ratings whatever the rules say, also in later validations. With a
 * rater and nothing else, it covers their later work too.
 */
export async function overrideVerdicts(
  workspace: Workspace,
  options: OverrideOptions,
): Promise<{ responses: number; validation: Validation }> {
  const { decision, note, keepSingle, rater, dialog, assignment, rule } = options;
  if ([rater, dialog, assignment, rule].every((part) => part === undefined)) {
    throw invalid(
      'It is not said which ratings to override',
      advice`Add ${option('rater')}, ${option('dialog')}, ${option('assignment')} or ${option('rule')}.`,
    );
  }
  const ruling = { decision: decision === 'clear' ? null : decision, note, keepSingle };
  return decide(workspace, options, async (db, scope) => {
    const responses = await setOverrides(db, responseScope(scope), options, ruling);
    if (responses > 0) return { responses };
    const message = `No ${decision === 'clear' ? 'overrides' : 'ratings'} match`;
    const remedy = advice`Check the ids against ${step('findVerdicts')} or ${step('rankRaters')}.`;
    throw new DialometerError('not-found', message, { remedy });
  });
}

export interface AnswerOptions extends DecisionOptions {
  /** The id in the user's log. */
  readonly dialog: string;
  /** The target question, unless named. */
  readonly question?: string;
  /** An option's value or label, or a number on the scale. Null withdraws the earlier answer. */
  readonly answer: Answer | null;
}

export interface StoredAnswer {
  readonly dialog: string;
  readonly question: string;
  readonly answer: Answer | null;
  readonly validation: Validation;
}

/** Makes the answer the dialog's label, whatever its ratings say. */
export function settleLabel(workspace: Workspace, options: AnswerOptions): Promise<StoredAnswer> {
  return decide(workspace, options, (db, scope) => storeAnswer(db, 'settled', scope, options));
}

/** Like `settleLabel`, and raters are also tested on the dialog. */
export function markGold(workspace: Workspace, options: AnswerOptions): Promise<StoredAnswer> {
  return decide(workspace, options, (db, scope) => storeAnswer(db, 'gold', scope, options));
}

async function storeAnswer(db: Database, kind: AnswerKind, scope: Scope, options: AnswerOptions) {
  const { dialog } = options;
  const question = scaledQuestion(scope, options.question);
  const dialogId = await rowIdOf(db, scope.corpus.id, dialog);
  if (dialogId === undefined) {
    const message = `Corpus "${scope.corpus.name}" has no dialog "${dialog}"`;
    const remedy = 'Give the id that the dialog has in your log.';
    throw new DialometerError('not-found', message, { remedy });
  }
  const key = { dialogId, questionId: question.rowId };
  const answer = options.answer === null ? null : answerTo(question, String(options.answer));
  if (answer === undefined) {
    const remedy = "Give an option's value or label, or a number on the scale.";
    throw invalid(`"${options.answer}" is not an answer`, remedy);
  }
  if (answer !== null) await storeKnownAnswers(db, kind, [{ ...key, answer }]);
  else if (!(await withdrawAnswer(db, kind, key))) {
    const message = `Dialog "${dialog}" has no ${kind} answer to "${question.id}"`;
    const remedy = advice`Check the dialog, and name the question with ${option('question')}.`;
    throw new DialometerError('not-found', message, { remedy });
  }
  return { dialog, question: question.id, answer };
}
