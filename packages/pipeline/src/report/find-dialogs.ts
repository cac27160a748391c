import { scaleOf } from '@dialometer/core/scale';
import type { ShownTurn } from '@dialometer/crowd/masking/shown-turns';
import { rowIdOf } from '@dialometer/store/dialog-keys';
import {
  type DialogFilter,
  dialogsMentioning,
  dialogsWorstFirst,
} from '@dialometer/store/report/dialog-search';
import { type LabelledDialog, labelledDialogs } from '@dialometer/store/report/labelled-dialogs';
import { externalIds } from '@dialometer/store/validation/names';
import { type Scope, targetKeyOf, targetOf } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { maskedTurns } from './shown-dialogs.ts';

export function listDialogs({ db }: Workspace, scope: Scope, filter: DialogFilter) {
  const { lowerIsBetter } = scaleOf(targetOf(scope.questionnaire)) ?? {};
  return dialogsWorstFirst(db, targetKeyOf(scope), filter, lowerIsBetter);
}

export async function dialogIdsOf({ db }: Workspace, rowIds: readonly number[]): Promise<string[]> {
  const ids = await externalIds(db, 'dialogs', rowIds);
  return rowIds.flatMap((rowId) => ids.get(rowId) ?? []);
}

const MOST_PHRASES = 8;

/** Each word, and each stretch in double quotes. */
export function phrasesOf(text = ''): string[] {
  const phrases = Array.from(text.matchAll(/"([^"]+)"|\S+/g), ([word, quoted]) => quoted ?? word);
  return [...new Set(phrases)].slice(0, MOST_PHRASES);
}

/** Transcripts have no index, and raters wait while the embedded database reads them. */
const TRANSCRIPTS_AT_ONCE = 1000;

/** A search for words in a list of dialogs, which goes on where it last stopped. */
export class WordSearch {
  /** Row ids, in the order of the list. A dialog whose id is the whole text comes first. */
  readonly found: number[] = [];
  /** How many of the list have been searched. */
  read = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly scope: Scope,
    readonly list: readonly number[],
    private readonly text: string,
  ) {}

  async advance(milliseconds: number): Promise<void> {
    const { db } = this.workspace;
    const deadline = performance.now() + milliseconds;
    const named = await rowIdOf(db, this.scope.corpus.id, this.text);
    const first = named !== undefined && this.list.includes(named) ? [named] : [];
    while (this.read < this.list.length) {
      const start = this.read;
      const stretch = this.list.slice(start, start + TRANSCRIPTS_AT_ONCE);
      const matching = new Set(await dialogsMentioning(db, stretch, phrasesOf(this.text)));
      // Another request may have read the same stretch meanwhile.
      if (this.read === start) {
        if (start === 0) this.found.push(...first);
        this.found.push(...stretch.filter((rowId) => matching.has(rowId) && rowId !== named));
        this.read += stretch.length;
      }
      if (performance.now() > deadline) return;
    }
  }
}

export interface ListedDialog extends LabelledDialog {
  /** Masked: the first turn with each phrase that was searched for, or else the user's first. */
  readonly samples: readonly string[];
}

/** In the order given. */
export async function listedDialogs(
  workspace: Workspace,
  scope: Scope,
  rowIds: readonly number[],
  phrases: readonly string[] = [],
): Promise<ListedDialog[]> {
  const turns = await maskedTurns(workspace, rowIds);
  const found = await labelledDialogs(workspace.db, targetKeyOf(scope).questionId, rowIds);
  return found.map((one) => ({ ...one, samples: samplesOf(turns.get(one.rowId) ?? [], phrases) }));
}

function samplesOf(shown: readonly ShownTurn[], phrases: readonly string[]): string[] {
  const matches = phrases.flatMap(
    (phrase) => shown.find(({ text }) => text.toLowerCase().includes(phrase.toLowerCase())) ?? [],
  );
  if (matches.length > 0) return [...new Set(matches)].map(({ text }) => text);
  const opening = shown.find(({ speaker, text }) => speaker === 'user' && text.trim());
  return opening ? [opening.text] : [];
}
