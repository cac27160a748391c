// Dialogs whose log gives no ids. Failures are often word for word the same, so equal content does
// not make one dialog. It takes a file that repeats an earlier one.

import { chunks, groupBy } from '@dialometer/core/collections';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Corpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId, systemNames } from '@dialometer/store/dialogs';
import { type Publishing, renameStagedDialogs } from '@dialometer/store/import/staged-dialogs';
import {
  hasContentsOfUnknownSource,
  type KnownContent,
  knownContents,
  rememberContents,
  unrememberedDialogs,
} from '@dialometer/store/import/unnamed-dialogs';
import { contentHashesOf, loosePrefixHashesOf } from './content-hashes.ts';
import { KnownContents, numberedId, UNKNOWN_SOURCE, type Unnamed } from './known-contents.ts';

/** The system of an import's dialogs whose log names none, unless they have come before in another. */
export interface GivenSystem {
  readonly name: string;
  yieldTo(earlier: string): void;
}

const PAGE_DIALOGS = 1000;

export class UnnamedDialogs {
  readonly #dialogs: Unnamed[] = [];
  readonly #copies = new Map<string, number>();
  /** The corpus holds dialogs that are known only by their words. */
  readonly #readLoosely: boolean;
  readonly #given: GivenSystem;

  private constructor(readLoosely: boolean, given: GivenSystem) {
    this.#readLoosely = readLoosely;
    this.#given = given;
  }

  static async for(db: Database, corpus: Corpus | undefined, given: GivenSystem) {
    const readLoosely = corpus ? await hasContentsOfUnknownSource(db, corpus.id) : false;
    return new UnnamedDialogs(readLoosely, given);
  }

  /** Returns an id that stands until `identify` has seen the whole import. */
  add({ item, place: { file } }: Found<CanonicalDialog>): string {
    const id = numberedId(item.dialog.id, this.#copies);
    this.#dialogs.push({ id, file, ...contentHashesOf(item, this.#given.name, this.#readLoosely) });
    return id;
  }

  /** Gives the staged dialogs their lasting ids, and drops those that the corpus has or has had. */
  async identify(db: Database, publishing: Publishing) {
    const { importId, corpusId } = publishing;
    const ids = new Map<string, string>();
    const idOf = (id: string) => ids.get(id) ?? id;
    if (this.#dialogs.length === 0) return { idOf, copies: 0 };
    await rememberOlderDialogs(db, corpusId);
    const known = new KnownContents(await knownContents(db, corpusId));
    const changes: { oldId: string; newId: string | null }[] = [];
    const learnt: KnownContent[] = [];
    const others = (await systemNames(db, corpusId)).filter((name) => name !== this.#given.name);
    for (const [index, log] of logsOf(this.#dialogs).entries()) {
      const own = known.recognise(log);
      const earlier = own.size < log.length ? known.recogniseIn(others, log) : undefined;
      if (earlier) this.#given.yieldTo(earlier.system);
      const found = earlier?.found ?? own;
      for (const dialog of log) {
        const oldId = dialog.id;
        const match = found.get(dialog);
        const externalId = match?.externalId ?? known.freeId(oldId);
        ids.set(oldId, externalId);
        if (
          earlier ||
          (match && [dialog.content, dialog.unmappedContent].includes(match.content))
        ) {
          changes.push({ oldId, newId: null });
          continue;
        }
        if (externalId !== oldId) changes.push({ oldId, newId: externalId });
        const entries = contentsOf(dialog, externalId, `${importId}.${index}`);
        for (const entry of entries) known.add(entry);
        learnt.push(...entries);
      }
    }
    await renameStagedDialogs(db, publishing, changes);
    await rememberContents(db, corpusId, learnt);
    return { idOf, copies: changes.filter(({ newId }) => newId === null).length };
  }
}

/** What to remember of a dialog, so that it is known again with or without the mapping. */
function contentsOf(dialog: Unnamed, externalId: string, source: string): KnownContent[] {
  const { content, unmappedContent, prefixHashes } = dialog;
  const own = { externalId, content, words: prefixHashes.at(-1) ?? 0, source };
  if (unmappedContent === undefined) return [own];
  return [{ externalId, content: unmappedContent, words: 0, source: `${source} unmapped` }, own];
}

/** Dialogs that release 0.1.0 named by their content, or that came from an export of such. */
async function rememberOlderDialogs(db: Database, corpusId: number): Promise<void> {
  for (const rowIds of chunks(await unrememberedDialogs(db, corpusId), PAGE_DIALOGS)) {
    const contents = (await dialogsByRowId(db, rowIds)).map((dialog) => {
      const words = loosePrefixHashesOf(dialog).at(-1) ?? 0;
      return { externalId: dialog.id, content: words, words, source: UNKNOWN_SOURCE };
    });
    await rememberContents(db, corpusId, contents);
  }
}

/** Each file is a log, and so are all the files together that hold one dialog each. */
function logsOf(dialogs: readonly Unnamed[]): Unnamed[][] {
  const files = [...groupBy(dialogs, ({ file }) => file).values()];
  const single = files.filter(({ length }) => length === 1).flat();
  return [...files.filter(({ length }) => length > 1), single];
}
