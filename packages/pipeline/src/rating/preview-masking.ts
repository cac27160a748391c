import { chunks } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { type ShowOptions, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { dialogRowIds, dialogsByRowId } from '@dialometer/store/dialogs';
import { resolveCorpus } from '../scope/choose.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { raterMasker } from './hit-forms.ts';

export interface MaskingPreviewOptions {
  readonly corpus?: string;
  /** How many dialogs to look at, drawn at random. */
  readonly sample?: number;
  /** How many examples to give of each kind. */
  readonly examples?: number;
}

export interface MaskedKind {
  /** The word in its placeholders, such as "phone". */
  readonly name: string;
  count: number;
  readonly examples: { dialog: string; found: string; shown: string }[];
}

export interface MaskingPreview {
  readonly corpus: string;
  readonly dialogs: { total: number; read: number; masked: number };
  readonly kinds: MaskedKind[];
}

/** How often each kind of value is hidden in some dialogs, commonest first. It holds no value. */
export type HiddenCounts = readonly Pick<MaskedKind, 'name' | 'count'>[];

const PAGE_DIALOGS = 500;
/** On each side of an example's placeholder. */
const CONTEXT_CHARACTERS = 30;

/** What raters would not get to see. Nothing is written. */
export async function previewMasking(
  workspace: Workspace,
  { corpus: name, sample = 5000, examples = 3 }: MaskingPreviewOptions = {},
): Promise<MaskingPreview> {
  const corpus = await resolveCorpus(workspace, name);
  const all = await dialogRowIds(workspace.db, corpus.id);
  const drawn = seededRandom(0).sample(all, sample);
  const { masked, kinds } = await survey(workspace, corpus.id, drawn, { examples });
  return { corpus: corpus.name, dialogs: { total: all.length, read: drawn.length, masked }, kinds };
}

/** For the dialogs that are about to leave the machine. */
export async function countHidden(
  workspace: Workspace,
  corpusId: number,
  rowIds: readonly number[],
  options: Pick<ShowOptions, 'instructions'> = {},
): Promise<HiddenCounts> {
  const { kinds } = await survey(workspace, corpusId, [...new Set(rowIds)], options);
  return kinds.map(({ name, count }) => ({ name, count }));
}

async function survey(
  workspace: Workspace,
  corpusId: number,
  rowIds: readonly number[],
  { examples = 0, instructions }: { examples?: number; instructions?: boolean },
) {
  const masker = await raterMasker(workspace, corpusId);
  const kinds = new Map<string, MaskedKind>();
  let [read, masked] = [0, 0];
  for (const page of chunks(rowIds, PAGE_DIALOGS)) {
    for (const dialog of await dialogsByRowId(workspace.db, page)) {
      const { hidden } = shownDialog(dialog, masker, { instructions });
      if (hidden.length > 0) masked++;
      for (const { kind: name, found, placeholder, text } of hidden) {
        const kind = kinds.get(name) ?? { name, count: 0, examples: [] };
        kinds.set(name, kind);
        kind.count++;
        const kept = kind.examples;
        if (kept.length < examples && kept.every((example) => example.found !== found)) {
          kept.push({ dialog: dialog.id, found, shown: excerpt(text, placeholder) });
        }
      }
    }
    read += page.length;
    workspace.reporter.progress('Masking', read, rowIds.length);
  }
  return { masked, kinds: [...kinds.values()].sort((a, b) => b.count - a.count) };
}

function excerpt(masked: string, placeholder: string): string {
  const at = masked.indexOf(placeholder);
  const [start, end] = [
    Math.max(0, at - CONTEXT_CHARACTERS),
    at + placeholder.length + CONTEXT_CHARACTERS,
  ];
  return `${start > 0 ? '…' : ''}${masked.slice(start, end)}${end < masked.length ? '…' : ''}`;
}
