// What the dashboard looks up: dialogs, raters and their ratings, a page at a time.

import type { Turn } from '@dialometer/core/dialog';
import { DialometerError } from '@dialometer/core/error';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { findDialogKeys } from '@dialometer/store/import/dialog-keys';
import {
  type DialogFilter,
  endOfStretch,
  matchingDialogs,
} from '@dialometer/store/report/dialog-search';
import { type JudgedResponse, judgedResponses } from '@dialometer/store/report/judged-responses';
import { type LabelledDialog, labelledDialogs } from '@dialometer/store/report/labelled-dialogs';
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

export interface FoundDialog extends LabelledDialog {
  /** The first turn with the text that was searched for, or else the user's first. Masked. */
  readonly sample: string;
}

/** In order of import. A dialog whose id is the text comes first. */
export async function findDialogs(
  workspace: Workspace,
  scope: Scope,
  filter: DialogFilter,
  after = 0,
): Promise<Page<FoundDialog>> {
  const { db } = workspace;
  const { text, system, kind } = filter;
  const named = text && !system && !kind ? await rowIdOf(workspace, scope, text) : undefined;
  const { items, next } = await search(workspace, scope, filter, after);
  const others = items.filter((rowId) => rowId !== named);
  const rowIds = named && after === 0 ? [named, ...others] : others;
  const mask = createMasker(workspace.settings.masking);
  const samples = new Map(
    (await dialogsByRowId(db, rowIds)).map(({ rowId, turns }) => [
      rowId,
      mask(sampleOf(turns, text)),
    ]),
  );
  const found = await labelledDialogs(db, drawTargetOf(scope).questionId, rowIds);
  return {
    items: found.map((dialog) => ({ ...dialog, sample: samples.get(dialog.rowId) ?? '' })),
    next,
  };
}

function sampleOf(turns: readonly Turn[], searched: string | undefined): string {
  const shown = turns.filter(({ speaker }) => speaker !== 'instruction');
  const match =
    searched && shown.find(({ text }) => text.toLowerCase().includes(searched.toLowerCase()));
  return (
    (match || shown.find(({ speaker, text }) => speaker === 'user' && text.trim()))?.text ?? ''
  );
}

async function rowIdOf({ db }: Workspace, { corpus }: Scope, id: string) {
  return (await findDialogKeys(db, corpus.id, [id])).get(id)?.rowId;
}

/** Transcripts have no index, and raters wait while the embedded database reads them. */
const TRANSCRIPTS_AT_ONCE = 2000;
const SEARCH_MILLISECONDS = 150;

/** A search for text stops when its time is up, so a page can be short and yet not the last. */
async function search(
  { db }: Workspace,
  scope: Scope,
  filter: DialogFilter,
  start: number,
): Promise<Page<number>> {
  const target = drawTargetOf(scope);
  if (filter.text === undefined) {
    const found = await matchingDialogs(db, target, filter, { after: start, count: PAGE_SIZE + 1 });
    return {
      items: found.slice(0, PAGE_SIZE),
      next: found.length > PAGE_SIZE ? found[PAGE_SIZE - 1] : undefined,
    };
  }
  const deadline = performance.now() + SEARCH_MILLISECONDS;
  const items: number[] = [];
  for (let after = start; ; ) {
    const until = await endOfStretch(db, target.corpusId, after, TRANSCRIPTS_AT_ONCE);
    if (until === undefined) return { items, next: undefined };
    if (after > start && performance.now() > deadline) return { items, next: after };
    items.push(
      ...(await matchingDialogs(db, target, filter, {
        after,
        until,
        count: PAGE_SIZE - items.length,
      })),
    );
    if (items.length === PAGE_SIZE) return { items, next: items.at(-1) };
    after = until;
  }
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
