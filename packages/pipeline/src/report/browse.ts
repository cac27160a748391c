// What the dashboard looks up: dialogs, raters and their ratings, a page at a time.

import { DialometerError } from '@dialometer/core/error';
import { rowIdOf } from '@dialometer/store/dialog-keys';
import {
  type CheckedResponse,
  checkedResponses,
  type ResponsesOf,
} from '@dialometer/store/report/checked-responses';
import { listRaterRecords, type RaterRecord } from '@dialometer/store/report/rater-records';
import type { Scope } from '../scope/scope.ts';
import { targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

import type { ShownDialog } from './shown-dialogs.ts';
import { shownDialogs } from './shown-dialogs.ts';

export type { DialogKind } from '@dialometer/store/report/dialog-search';
export type { DialogLabel, LabelledDialog } from '@dialometer/store/report/labelled-dialogs';
export type { CheckedResponse, RaterRecord };

export const PAGE_SIZE = 50;

export interface ResultPage<Item> {
  readonly items: readonly Item[];
  /** Where the next page starts, if there may be one. */
  readonly next: number | undefined;
}

export async function dialogNamed(
  workspace: Workspace,
  scope: Scope,
  id: string,
): Promise<ShownDialog> {
  const rowId = await rowIdOf(workspace.db, scope.corpus.id, id);
  const [dialog] = rowId === undefined ? [] : await shownDialogs(workspace, scope, [rowId]);
  if (dialog) return dialog;
  throw new DialometerError('not-found', `Corpus "${scope.corpus.name}" has no dialog "${id}"`, {
    remedy: 'Search for it in the list of dialogs.',
  });
}

export function responsesOf(
  { db }: Workspace,
  { corpus, questionnaire }: Scope,
  of: ResponsesOf,
  offset = 0,
): Promise<ResultPage<CheckedResponse>> {
  return pageFrom(offset, (range) => checkedResponses(db, corpus.id, questionnaire, of, range));
}

export function raterRecords(
  { db }: Workspace,
  scope: Scope,
  rater?: string,
  offset = 0,
): Promise<ResultPage<RaterRecord>> {
  return pageFrom(offset, (range) => listRaterRecords(db, targetKeyOf(scope), rater, range));
}

async function pageFrom<Item>(
  offset: number,
  read: (range: { offset: number; count: number }) => Promise<Item[]>,
): Promise<ResultPage<Item>> {
  const found = await read({ offset, count: PAGE_SIZE + 1 });
  return {
    items: found.slice(0, PAGE_SIZE),
    next: found.length > PAGE_SIZE ? offset + PAGE_SIZE : undefined,
  };
}
