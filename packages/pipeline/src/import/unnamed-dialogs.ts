// Dialogs whose log gives no ids. Failures are often word for word the same, so equal content does
// not make one dialog. It takes a file that repeats an earlier one.

import { hash } from 'node:crypto';
import { append, chunks, type Group, groupBy, increment } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import { spokenWords, turnTexts } from '@dialometer/formats/dialogs/versions';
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

interface Unnamed {
  /** Unique in this import. */
  readonly id: string;
  readonly file: string;
  readonly content: number;
  /** The same, where the log is read without mapping its ratings and scores. */
  readonly unmappedContent: number | undefined;
  /** A hash of all its turns, whatever its system. Undefined if its log names the system. */
  readonly words: number | undefined;
  /** A hash of its first turn, of its first two, and so on. */
  readonly prefixHashes: readonly number[];
  /** The same as far as release 0.1.0 read it alike. */
  readonly loosePrefixHashes: readonly number[];
  /**
   * The first prefix that is unlikely to start any other dialog: any, if the dialog has a user or a
   * start, and otherwise the one with the user's second turn.
   */
  readonly firstDistinctive: number;
}

interface Match {
  readonly dialog: Unnamed;
  /** Known dialogs that it equals, or else that it continues. */
  readonly candidates: readonly KnownContent[];
  readonly continues: boolean;
  readonly isDistinctive: boolean;
}

/** The system of an import's dialogs whose log names none, unless they have come before in another. */
export interface GivenSystem {
  readonly name: string;
  yieldTo(earlier: string): void;
}

const PAGE_DIALOGS = 1000;
/** Two systems may well have fewer different dialogs in common, such as their stock failures. */
const FEWEST_TO_KNOW_A_LOG = 5;
const UNKNOWN_SOURCE = '';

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
    const { dialog, digest, unmappedDigest } = item;
    const { system, user, startedAt, task, turns } = dialog;
    const id = numberedId(dialog.id, this.#copies);
    const texts = turnTexts(turns);
    const asked = texts.flatMap((text, index) => (text.startsWith('user:') ? index : []));
    const contentOf = (digest: Buffer) =>
      numericHash(JSON.stringify([digest.toString('base64'), startedAt, task]));
    const prefixHashes = prefixHashesOf(JSON.stringify([user, startedAt, task]), texts);
    this.#dialogs.push({
      id,
      file,
      content: contentOf(digest),
      unmappedContent: unmappedDigest && contentOf(unmappedDigest),
      words: system === this.#given.name ? prefixHashes.at(-1) : undefined,
      prefixHashes: prefixHashes.map(withSystem(system)),
      loosePrefixHashes: this.#readLoosely ? loosePrefixHashesOf(dialog) : [],
      firstDistinctive: (user ?? startedAt) ? 0 : (asked[1] ?? Infinity),
    });
    return id;
  }

  /** Gives the staged dialogs their lasting ids, and drops those that the corpus has or has had. */
  async identify(db: Database, publishing: Publishing) {
    const { importId, corpusId } = publishing;
    const ids = new Map<string, string>();
    const idOf = (id: string) => ids.get(id) ?? id;
    if (this.#dialogs.length === 0) return { idOf, copies: 0 };
    await rememberOlderDialogs(db, corpusId);
    const known = new KnownDialogs(await knownContents(db, corpusId));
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

class KnownDialogs {
  readonly #byContent = new Map<number, KnownContent[]>();
  readonly #byWords = new Map<number, KnownContent[]>();
  readonly #latest = new Map<string, KnownContent>();
  /** In the order of the file. */
  readonly #contentsOfSource = new Map<string, number[]>();
  readonly #differentInSource = new Map<string, Set<number>>();
  readonly #copies = new Map<string, number>();

  constructor(stored: readonly KnownContent[]) {
    for (const known of stored) this.add(known);
  }

  add(known: KnownContent): void {
    append(this.#byContent, known.content, known);
    append(this.#byWords, known.words, known);
    this.#latest.set(known.externalId, known);
    append(this.#contentsOfSource, known.source, known.content);
    const different = this.#differentInSource.get(known.source) ?? new Set();
    this.#differentInSource.set(known.source, different.add(known.content));
  }

  freeId(wanted: string): string {
    const [stem = wanted] = wanted.split('-');
    for (;;) {
      const id = numberedId(stem, this.#copies);
      if (!this.#latest.has(id)) return id;
    }
  }

  /** Pairs the dialogs of one log with known ones, one to one. Equal ones come before longer ones. */
  recognise(log: readonly Unnamed[]) {
    const matches = log.flatMap((dialog) => this.#match(dialog) ?? []);
    const equal = matches.filter(({ continues }) => !continues);
    const longer = matches.filter(({ continues }) => continues);
    const groups = [equal, longer].flatMap((alike) => [
      ...groupBy(alike, ({ candidates }) => candidates).values(),
    ]);
    const repeated = this.#repeatedSources(groups, log);
    const found = new Map<Unnamed, KnownContent>();
    const taken = new Set<string>();
    for (const group of groups) {
      const [{ dialog, candidates, continues, isDistinctive }] = group;
      const isUnique =
        candidates.length === 1 && (!continues || (isDistinctive && group.length === 1));
      const free = candidates.filter(
        (known) =>
          !taken.has(known.externalId) &&
          (isUnique || repeated.has(known.source)) &&
          (known.content === dialog.content || this.#latest.get(known.externalId) === known),
      );
      for (const [index, { dialog }] of group.entries()) {
        const known = free[index];
        if (!known) break;
        taken.add(known.externalId);
        found.set(dialog, known);
      }
    }
    return found;
  }

  /** The system that has the whole log, word for word, and its dialogs. */
  recogniseIn(systems: readonly string[], log: readonly Unnamed[]) {
    if (systems.length === 0) return undefined;
    const alike = groupBy(log, ({ words }) => words ?? Number.NaN);
    if (alike.size < FEWEST_TO_KNOW_A_LOG) return undefined;
    for (const system of systems) {
      const hashOf = withSystem(system);
      const twinsOf = (words: number) => this.#byWords.get(hashOf(words)) ?? [];
      if ([...alike].some(([words, { length }]) => twinsOf(words).length < length)) continue;
      const pairs = [...alike].flatMap(([words, dialogs]) =>
        dialogs.map((dialog, at) => [dialog, twinsOf(words)[at] as KnownContent] as const),
      );
      return { system, found: new Map(pairs) };
    }
    return undefined;
  }

  #match(dialog: Unnamed): Match | undefined {
    const { content, unmappedContent, prefixHashes, loosePrefixHashes, firstDistinctive } = dialog;
    const equal =
      this.#byContent.get(content) ??
      this.#byContent.get(unmappedContent ?? -1) ??
      this.#byContent.get(loosePrefixHashes.at(-1) ?? -1);
    if (equal) return { dialog, candidates: equal, continues: false, isDistinctive: true };
    for (const hashes of [prefixHashes, loosePrefixHashes]) {
      const last = hashes.slice(0, -1).findLastIndex((words) => this.#byWords.has(words));
      const candidates = this.#byWords.get(hashes[last] ?? -1);
      if (candidates)
        return { dialog, candidates, continues: true, isDistinctive: last >= firstDistinctive };
    }
    return undefined;
  }

  /**
   * A log repeats an earlier one if either holds most of the other's different dialogs. Any day has
   * the same few failures, so it must also have them equally often or start alike, or else hold
   * another log that does.
   */
  #repeatedSources(groups: readonly Group<Match>[], log: readonly Unnamed[]): Set<string> {
    const shared = groups
      .filter((group) => !group[0].continues || isOneToOne(group))
      .flatMap((group) =>
        Array.from(
          groupBy(group[0].candidates, ({ source }) => source),
          ([source, { length }]) => ({ source, isEquallyOften: length === group.length }),
        ),
      );
    const own = new Set(log.map(({ content }) => content)).size;
    const isMost = (source: string, { length }: readonly unknown[]) =>
      length > Math.min(own, this.#differentInSource.get(source)?.size ?? 0) / 2;
    const overlapping = [...groupBy(shared, ({ source }) => source)].filter(([source, dialogs]) =>
      isMost(source, dialogs),
    );
    const isRepeat = overlapping.some(([source, dialogs]) => {
      const equallyOften = dialogs.filter(({ isEquallyOften }) => isEquallyOften);
      return (
        source === UNKNOWN_SOURCE || isMost(source, equallyOften) || this.#startsLike(source, log)
      );
    });
    return new Set(isRepeat ? overlapping.map(([source]) => source) : []);
  }

  #startsLike(source: string, log: readonly Unnamed[]): boolean {
    const contents = this.#contentsOfSource.get(source) ?? [];
    return log.slice(0, contents.length).every(({ content }, at) => content === contents[at]);
  }
}

function isOneToOne(group: Group<Match>): boolean {
  return group.length === 1 && group[0].candidates.length === 1;
}

/** Each file is a log, and so are all the files together that hold one dialog each. */
function logsOf(dialogs: readonly Unnamed[]): Unnamed[][] {
  const files = [...groupBy(dialogs, ({ file }) => file).values()];
  const single = files.filter(({ length }) => length === 1).flat();
  return [...files.filter(({ length }) => length > 1), single];
}

function numberedId(stem: string, copies: Map<string, number>): string {
  const copy = increment(copies, stem);
  return copy === 1 ? stem : `${stem}-${copy}`;
}

function loosePrefixHashesOf({ system = '', turns }: Dialog): number[] {
  return prefixHashesOf(system, spokenWords(turns));
}

function withSystem(system: string): (hash: number) => number {
  const offset = numericHash(system);
  return (hash) => hash + offset;
}

function prefixHashesOf(seed: string, texts: readonly string[]): number[] {
  let state = numericHash(seed);
  return texts.map((text) => {
    state = numericHash(`${state} ${text}`);
    return state;
  });
}

/** 13 hexadecimal digits are 52 bits, which a double holds exactly. */
function numericHash(text: string): number {
  return Number.parseInt(hash('sha1', text).slice(0, 13), 16);
}
