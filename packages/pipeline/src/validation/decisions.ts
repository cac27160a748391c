// The user's own decisions. Each is stored, and then validation runs again so that it shows.

import { DialometerError } from '@dialometer/core/error';
import type { Answer } from '@dialometer/core/questionnaire';
import { answerTo } from '@dialometer/formats/ratings/answers';
import { atomically, type Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/import/dialog-keys';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import type { Decision } from '@dialometer/store/tables/validation';
import { setOverrides } from '@dialometer/store/validation/overrides';
import type { ResponseFilter } from '@dialometer/store/validation/verdicts';
import {
  type Vouching,
  vouchFor,
  withdrawAnswer,
} from '@dialometer/store/validation/vouched-answers';
import { resolveCorpus } from '../choose.ts';
import { loadQuestionnaire } from '../load-questionnaire.ts';
import { resolveScope, type Scope } from '../scope.ts';
import type { Workspace } from '../workspace.ts';
import { scaledQuestion } from './scaled-question.ts';
import { responseScope } from './stored-validation.ts';
import { type RevalidateOptions, revalidate, type Validation } from './validate-labels.ts';

export interface OverrideOptions extends RevalidateOptions, ResponseFilter {
  /** `clear` hands the ratings back to the rules. */
  readonly decision: Decision | 'clear';
  readonly note?: string;
}

/**
 * Uses or excludes the matching ratings whatever the rules say, also in later validations. With a
 * rater and nothing else, it covers their later work too.
 */
export async function overrideVerdicts(
  workspace: Workspace,
  options: OverrideOptions,
): Promise<{ responses: number; validation: Validation }> {
  const { decision, note, rater, dialog, assignment, rule } = options;
  if ([rater, dialog, assignment, rule].every((part) => part === undefined)) {
    throw new DialometerError('invalid-input', 'It is not said which ratings to override', {
      remedy: 'Add --rater, --dialog, --assignment or --rule. labels:verdicts lists the verdicts.',
    });
  }
  const scope = await resolveScope(workspace, options);
  const ruling = { decision: decision === 'clear' ? null : decision, note };
  const responses = await setOverrides(workspace.db, responseScope(scope), options, ruling);
  if (responses === 0) {
    const message = `No ${decision === 'clear' ? 'overrides' : 'ratings'} match`;
    const remedy = 'Check the ids against labels:verdicts or labels:raters.';
    throw new DialometerError('not-found', message, { remedy });
  }
  return { responses, validation: await revalidate(workspace, scope, options) };
}

export interface VouchOptions extends RevalidateOptions {
  /** The id in the user's log. */
  readonly dialog: string;
  /** The target question, unless named. */
  readonly question?: string;
  /** An option's value or label, or a number on the scale. Null withdraws the earlier answer. */
  readonly answer: Answer | null;
}

export interface Vouched {
  readonly dialog: string;
  readonly question: string;
  readonly answer: Answer | null;
  readonly validation: Validation;
}

/** Makes the answer the dialog's label, whatever its ratings say. */
export function settleLabel(workspace: Workspace, options: VouchOptions): Promise<Vouched> {
  return vouch('settled', workspace, options);
}

/** Like `settleLabel`, and raters are also tested on the dialog. */
export function markGold(workspace: Workspace, options: VouchOptions): Promise<Vouched> {
  return vouch('gold', workspace, options);
}

async function vouch(
  kind: Vouching,
  workspace: Workspace,
  options: VouchOptions,
): Promise<Vouched> {
  const corpus = await resolveCorpus(workspace, options.corpus);
  // Gold is needed before the first batch, when the corpus has no questionnaire yet.
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const { scope, ...stored } = await atomically(workspace.db, async (db) => {
    const scope = { corpus, questionnaire: await adoptQuestionnaire(db, corpus.id, definition) };
    return { scope, ...(await storeAnswer(db, kind, scope, options)) };
  });
  return { ...stored, validation: await revalidate(workspace, scope, options) };
}

async function storeAnswer(db: Database, kind: Vouching, scope: Scope, options: VouchOptions) {
  const { dialog } = options;
  const question = scaledQuestion(scope, options.question);
  const dialogId = (await findDialogKeys(db, scope.corpus.id, [dialog])).get(dialog)?.rowId;
  if (dialogId === undefined) {
    const message = `Corpus "${scope.corpus.name}" has no dialog "${dialog}"`;
    const remedy = 'Give the id that the dialog has in your log.';
    throw new DialometerError('not-found', message, { remedy });
  }
  const key = { dialogId, questionId: question.rowId };
  const answer = options.answer === null ? null : answerTo(question, String(options.answer));
  if (answer === undefined) {
    const remedy = "Give an option's value or label, or a number on the scale.";
    throw new DialometerError('invalid-input', `"${options.answer}" is not an answer`, { remedy });
  }
  if (answer !== null) await vouchFor(db, kind, key, answer);
  else if (!(await withdrawAnswer(db, kind, key))) {
    const message = `Dialog "${dialog}" has no ${kind} answer to "${question.id}"`;
    const remedy = 'Check the dialog, and name the question with --question.';
    throw new DialometerError('not-found', message, { remedy });
  }
  return { dialog, question: question.id, answer };
}
