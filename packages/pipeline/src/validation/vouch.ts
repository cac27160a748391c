// Answers that the user vouches for: settled labels and gold.

import { advice, option } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { Answer } from '@dialometer/core/questionnaire';
import { answerTo } from '@dialometer/formats/ratings/answers';
import type { Database } from '@dialometer/store/database';
import { rowIdOf } from '@dialometer/store/dialog-keys';
import {
  type Vouching,
  vouchFor,
  withdrawAnswer,
} from '@dialometer/store/validation/vouched-answers';
import { type Scope, scaledQuestion } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { DecisionOptions } from './decide.ts';
import { decide } from './decide.ts';
import type { Validation } from './validate-labels.ts';

export interface VouchOptions extends DecisionOptions {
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
  return decide(workspace, options, (db, scope) => storeAnswer(db, 'settled', scope, options));
}

/** Like `settleLabel`, and raters are also tested on the dialog. */
export function markGold(workspace: Workspace, options: VouchOptions): Promise<Vouched> {
  return decide(workspace, options, (db, scope) => storeAnswer(db, 'gold', scope, options));
}

async function storeAnswer(db: Database, kind: Vouching, scope: Scope, options: VouchOptions) {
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
  if (answer !== null) await vouchFor(db, kind, key, answer);
  else if (!(await withdrawAnswer(db, kind, key))) {
    const message = `Dialog "${dialog}" has no ${kind} answer to "${question.id}"`;
    const remedy = advice`Check the dialog, and name the question with ${option('question')}.`;
    throw new DialometerError('not-found', message, { remedy });
  }
  return { dialog, question: question.id, answer };
}
