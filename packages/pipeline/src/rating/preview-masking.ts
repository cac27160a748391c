import { chunks } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import type { Masker } from '@dialometer/crowd/masking/masker';
import { dialogRowIds, dialogsByRowId, type StoredDialog } from '@dialometer/store/dialogs';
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
  /** What stands in its place, such as "phone". */
  readonly name: string;
  count: number;
  readonly examples: { dialog: string; found: string; shown: string }[];
}

export interface MaskingPreview {
  readonly corpus: string;
  readonly dialogs: { total: number; read: number; masked: number };
  readonly kinds: MaskedKind[];
}

const PAGE = 500;
const CONTEXT = 30;

/** What raters would not get to see. Nothing is written. */
export async function previewMasking(
  workspace: Workspace,
  { corpus: name, sample = 5000, examples = 3 }: MaskingPreviewOptions = {},
): Promise<MaskingPreview> {
  const { db, reporter } = workspace;
  const corpus = await resolveCorpus(workspace, name);
  const mask = await raterMasker(workspace, corpus.id);
  const all = await dialogRowIds(db, corpus.id);
  const drawn = seededRandom(0).sample(all, sample);
  const dialogs = { total: all.length, read: 0, masked: 0 };
  const kinds = new Map<string, MaskedKind>();

  for (const page of chunks(drawn, PAGE)) {
    for (const dialog of await dialogsByRowId(db, page)) {
      const matches = matchesIn(dialog, mask);
      if (matches.length > 0) dialogs.masked++;
      for (const { name, found, text } of matches) {
        const kind = kinds.get(name) ?? { name, count: 0, examples: [] };
        kinds.set(name, kind);
        kind.count++;
        const kept = kind.examples;
        if (kept.length < examples && kept.every((example) => example.found !== found)) {
          kept.push({ dialog: dialog.id, found, shown: excerpt(mask(text), name) });
        }
      }
    }
    dialogs.read += page.length;
    reporter.progress('Masking', dialogs.read, drawn.length);
  }
  return {
    corpus: corpus.name,
    dialogs,
    kinds: [...kinds.values()].sort((a, b) => b.count - a.count),
  };
}

function matchesIn({ turns }: StoredDialog, mask: Masker) {
  const matches: { name: string; found: string; text: string }[] = [];
  for (const { speaker, text } of turns) {
    if (speaker !== 'instruction') mask(text, (name, found) => matches.push({ name, found, text }));
  }
  return matches;
}

function excerpt(masked: string, name: string): string {
  const at = masked.indexOf(`[${name}]`);
  const [start, end] = [Math.max(0, at - CONTEXT), at + name.length + CONTEXT];
  return `${start > 0 ? '…' : ''}${masked.slice(start, end)}${end < masked.length ? '…' : ''}`;
}
