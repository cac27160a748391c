// What the dashboard looks up: dialogs, raters and their ratings, a page at a time.

import { DialometerError } from '@dialometer/core/error';
import { findDialogKeys } from '@dialometer/store/import/dialog-keys';
import { type JudgedResponse, judgedResponses } from '@dialometer/store/report/judged-responses';
import { listRaterRecords, type RaterRecord } from '@dialometer/store/report/rater-records';
import { drawTargetOf } from '../draws/draw-target.ts';
import type { Scope } from '../scope.ts';
import type { Workspace } from '../workspace.ts';
import { type ShownDialog, shownDialogs } from './weak-spots.ts';

export const PAGE_SIZE = 50;

export interface Page<Item> {
  readonly items: readonly Item[];
  /** Where the next page starts, if there may be one. */
  readonly next: number | undefined;
}

export async function rowIdOf({ db }: Workspace, { corpus }: Scope, id: string) {
  return (await findDialogKeys(db, corpus.id, [id])).get(id)?.rowId;
}

export async function dialogNamed(
  workspace: Workspace,
  scope: Scope,
  id: string,
): Promise<ShownDialog> {
  const rowId = await rowIdOf(workspace, scope, id);
  const [dialog] = rowId === undefined ? [] : await shownDialogs(workspace, scope, [rowId]);
  if (dialog) return dialog;
  throw new DialometerError('not-found', `Corpus "${scope.corpus.name}" has no dialog "${id}"`, {
    remedy: 'Search for it in the list of dialogs.',
  });
}

export function responsesOf(
  { db }: Workspace,
  { corpus, questionnaire }: Scope,
  of: { readonly dialogId: number } | { readonly rater: string },
  offset = 0,
): Promise<Page<JudgedResponse>> {
  return pageFrom(offset, (range) => judgedResponses(db, corpus.id, questionnaire, of, range));
}

export function raterRecords(
  { db }: Workspace,
  scope: Scope,
  rater?: string,
  offset = 0,
): Promise<Page<RaterRecord>> {
  return pageFrom(offset, (range) => listRaterRecords(db, drawTargetOf(scope), rater, range));
}

async function pageFrom<Item>(
  offset: number,
  read: (range: { offset: number; count: number }) => Promise<Item[]>,
): Promise<Page<Item>> {
  const found = await read({ offset, count: PAGE_SIZE + 1 });
  return {
    items: found.slice(0, PAGE_SIZE),
    next: found.length > PAGE_SIZE ? offset + PAGE_SIZE : undefined,
  };
}
