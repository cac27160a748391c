import { createMasker } from '@dialometer/crowd/masking/masker';
import { type ShownTurn, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { rowIdOf } from '@dialometer/store/dialog-keys';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import {
  type DialogFilter,
  endOfStretch,
  matchingDialogs,
} from '@dialometer/store/report/dialog-search';
import { type LabelledDialog, labelledDialogs } from '@dialometer/store/report/labelled-dialogs';
import type { Scope } from '../scope/scope.ts';
import { targetKeyOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { PAGE_SIZE, type ResultPage } from './browse.ts';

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
): Promise<ResultPage<FoundDialog>> {
  const { db } = workspace;
  const { text, system, kind } = filter;
  const named = text && !system && !kind ? await rowIdOf(db, scope.corpus.id, text) : undefined;
  const { items, next } = await search(workspace, scope, filter, after);
  const others = items.filter((rowId) => rowId !== named);
  const rowIds = named && after === 0 ? [named, ...others] : others;
  const masker = createMasker(workspace.settings.masking);
  const samples = new Map(
    (await dialogsByRowId(db, rowIds)).map((dialog) => [
      dialog.rowId,
      sampleOf(shownDialog(dialog, masker).turns, text),
    ]),
  );
  const found = await labelledDialogs(db, targetKeyOf(scope).questionId, rowIds);
  return {
    items: found.map((dialog) => ({ ...dialog, sample: samples.get(dialog.rowId) ?? '' })),
    next,
  };
}

function sampleOf(shown: readonly ShownTurn[], searched: string | undefined): string {
  const match =
    searched && shown.find(({ text }) => text.toLowerCase().includes(searched.toLowerCase()));
  return (
    (match || shown.find(({ speaker, text }) => speaker === 'user' && text.trim()))?.text ?? ''
  );
}

/** Transcripts have no index, and raters wait while the embedded database reads them. */
const TRANSCRIPTS_AT_ONCE = 2000;
const SEARCH_MILLISECONDS = 120;

/** A search for text stops when its time is up, so a page can be short and yet not the last. */
async function search(
  { db }: Workspace,
  scope: Scope,
  filter: DialogFilter,
  start: number,
): Promise<ResultPage<number>> {
  const target = targetKeyOf(scope);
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
    const stretch = { after, until, count: PAGE_SIZE - items.length };
    items.push(...(await matchingDialogs(db, target, filter, stretch)));
    if (items.length === PAGE_SIZE) return { items, next: items.at(-1) };
    after = until;
  }
}
